package io.bennu.cluster.door;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.wire.Ticket;

/** What a log-in gets that may run a front. */
record Admission(Pass pass, Ticket ticket) {
  static Admission read(ByteReader in) {
    return new Admission(Pass.read(in), Ticket.read(in));
  }

  void write(ByteWriter out) {
    pass.write(out);
    ticket.write(out);
  }
}
