// exact: a labelled block is left by its own break
function open() {}
function read() {}
function parse() {}
function close() {}
export function main(empty: boolean) {
  open();
  reading: {
    read();
    if (empty) break reading;
    parse();
  }
  close();
}
