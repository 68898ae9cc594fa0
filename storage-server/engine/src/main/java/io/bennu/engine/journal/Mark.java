package io.bennu.engine.journal;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;

/** Where an entry lies in a journal, and the commit that made it. */
public record Mark(long position, long commit) {
  /** Before every entry. */
  public static final Mark NONE = new Mark(0, 0);

  static Mark read(ByteReader in) {
    return new Mark(in.getLong(), in.getLong());
  }

  void write(ByteWriter out) {
    out.putLong(position);
    out.putLong(commit);
  }

  public Mark max(Mark other) {
    return other.position > position ? other : this;
  }
}
