package io.bennu.rpc.wire;

import io.bennu.api.Commit;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;

/**
 * The protocol's numbers. Each side sends a {@link Preamble} and then packets, cut into frames.
 *
 * <pre>
 * frame   length (4; the top bit is set if the packet goes on), that many bytes of the packet
 * packet  attachment, Protobuf message, the message's length (4)
 * </pre>
 *
 * Lengths are little-endian. Batches travel in the attachment, where Protobuf need not copy them.
 */
public final class Protocol {
  public static final int VERSION = 1;
  public static final int DEFAULT_PORT = 7477;

  /** The most bytes in a frame. Every frame but a packet's last has exactly this many. */
  public static final int MAX_FRAME = 1 << 20;

  /** Room for the largest commit, with its NULL flags and its message. */
  public static final int MAX_PACKET = Commit.MAX_BYTES + Commit.MAX_BYTES / 2;

  /** The most bytes in each side's first packet. */
  public static final int MAX_GREETING = 4 << 10;

  /** The most levels of plan nodes and expressions, counted together. */
  public static final int MAX_NESTING = 1_000;

  /** How many plans a session keeps on the server. */
  public static final int PLAN_SLOTS = 256;

  /** The first slots, which alone may hold a plan of more than {@link #SMALL_PLAN_BYTES}. */
  public static final int LARGE_PLAN_SLOTS = 8;

  public static final int SMALL_PLAN_BYTES = 32 << 10;

  /** The most unfinished cursors in a session, and the most snapshots. */
  public static final int MAX_HANDLES = 10_000;

  static final int MORE_FRAMES = 1 << 31;

  private Protocol() {}

  public static BennuException violation(String problem) {
    return SqlError.PROTOCOL_VIOLATION.with("Not Bennu's protocol: " + problem + ".");
  }

  /** Refuses a commit whose values take more than {@link Commit#MAX_BYTES}. */
  public static void checkCommitSize(long bytes) {
    if (bytes > Commit.MAX_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The commit holds %d MB of values, and the limit is %d MB. Commit fewer rows at a time."
              .formatted(bytes >> 20, Commit.MAX_BYTES >> 20));
    }
  }

  /** Refuses one more to a session that holds this many of {@code what}, a plural noun. */
  public static void checkRoomForHandle(int held, String what) {
    if (held >= MAX_HANDLES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The connection has %d open %s, which is the limit. Close some of its result sets."
              .formatted(held, what));
    }
  }
}
