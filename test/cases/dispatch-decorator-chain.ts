// exact: objects of one class that wrap each other are not recursion
interface Sink { put(): void }
function flush() {}
class FileSink implements Sink { put() { flush(); } }
class Counted implements Sink {
  constructor(private readonly inner: Sink) {}
  put() { this.inner.put(); }
}
export function main() { new Counted(new Counted(new FileSink())).put(); }
