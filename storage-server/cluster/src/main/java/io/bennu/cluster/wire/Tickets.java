package io.bennu.cluster.wire;

/** Where a process gets the tickets that its requests carry. Any thread may call it. */
public interface Tickets {
  /** It does not wait. */
  Ticket current();

  /** Returns a newer one than this, which a region has refused. It may wait, or fail. */
  Ticket replace(Ticket refused);
}
