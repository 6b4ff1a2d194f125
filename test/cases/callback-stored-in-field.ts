// a callback stored in a field runs after the function has ended
function redraw() {}
class Watcher {
  onChange?: () => void;
  constructor() { setTimeout(() => this.onChange?.(), 1); }
}
const watcher = new Watcher();
export function main() { watcher.onChange = () => redraw(); }
