package io.bennu.functions;

/** What a call may take of the memory and the time of the statement that makes it. */
public interface Allowance {
  /** For a call that no running statement waits for. */
  Allowance UNWATCHED = new Allowance() {
    @Override
    public void makeRoomFor(long valueBytes) {}

    @Override
    public void checkCancelled() {}
  };

  /** Called before a value is built. It may wait for memory, and then fail. */
  void makeRoomFor(long valueBytes);

  /** Throws if the statement should stop. */
  void checkCancelled();
}
