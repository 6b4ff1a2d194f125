function real() {}
function old() {}
export function main() {
  const client = { send: old };
  Object.assign(client, { send: real });
  client.send();
  const m = Object.assign({}, { go: old }, { go: real });
  m.go();
}
