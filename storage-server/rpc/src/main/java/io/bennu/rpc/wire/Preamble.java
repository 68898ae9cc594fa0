package io.bennu.rpc.wire;

import java.nio.ByteBuffer;

/** The first bytes that each side sends: "BENNU", two zero bytes and the protocol's version. */
public final class Preamble {
  private static final byte[] BYTES = {'B', 'E', 'N', 'N', 'U', 0, 0, Protocol.VERSION};

  private int matched;
  private int version;

  public static byte[] bytes() {
    return BYTES.clone();
  }

  /** Takes what it still lacks of the other side's preamble, and fails at the first wrong byte. */
  public void read(ByteBuffer in) {
    for (; !isComplete() && in.hasRemaining(); matched++) {
      byte next = in.get();
      if (matched == BYTES.length - 1) {
        version = next & 0xFF;
      } else if (next != BYTES[matched]) {
        throw Protocol.violation("the first bytes are not Bennu's");
      }
    }
  }

  public boolean isComplete() {
    return matched == BYTES.length;
  }

  /** The other side's version, once the preamble is complete. */
  public int version() {
    return version;
  }
}
