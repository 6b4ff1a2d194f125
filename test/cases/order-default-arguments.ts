// exact: a default runs only where its argument is left out, and before the body
function defaultPort() { return 80; }
function defaultHost() { return "local"; }
function bind() {}
function listen(_port = defaultPort(), _host = defaultHost()) { bind(); }
export function main() {
  listen();
  listen(8080);
  listen(undefined, "remote");
}
