package io.bennu.rpc.wire;

import io.bennu.api.Commit;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.rpc.proto.SessionProto.Request;

/**
 * The protocol's numbers. Each side sends a {@link Preamble} and then packets.
 *
 * <pre>
 * packet  length of the rest (4), attachment, Protobuf message, the message's length (4)
 * </pre>
 *
 * Lengths are little-endian. Batches travel in the attachment, where Protobuf need not copy them.
 */
public final class Protocol {
  public static final int VERSION = 1;
  public static final int DEFAULT_PORT = 7477;

  /** Room for the largest commit, with its NULL flags and its message. */
  public static final int MAX_PACKET = Commit.MAX_BYTES + Commit.MAX_BYTES / 2;

  /** The most bytes in each side's first packet. */
  public static final int MAX_GREETING = 4 << 10;

  /** How many plans a session keeps on the server. */
  public static final int PLAN_SLOTS = 256;

  /** The first slots, which alone may hold a plan of more than {@link #SMALL_PLAN_BYTES}. */
  public static final int LARGE_PLAN_SLOTS = 8;

  public static final int SMALL_PLAN_BYTES = 32 << 10;

  /**
   * The most unfinished cursors in a session. A client's memory for the rows that were sent ahead
   * must hold this many.
   */
  public static final int MAX_CURSORS = 1_000;

  /** A transaction holds a snapshot for each of its statements that reads and then writes. */
  private static final int MAX_SNAPSHOTS = 1_000_000;

  /** How many texts of statements a server keeps for each session. */
  public static final int TEXT_SLOTS = 16;

  private Protocol() {}

  /** Whether the request names the statement that it is made for. The others are brief. */
  public static boolean worksForStatement(Request request) {
    return switch (request.getKindCase()) {
      case OPEN, READ_CELLS, COMMIT, STAGE, CHANGE, MUTATE, CHECK, DEFINE, ADMINISTER, LOCK_TABLE ->
        true;
      default -> false;
    };
  }

  /** The number of a session's {@code n}th snapshot, counted from 1. */
  public static long snapshotNumber(long n, boolean serializable) {
    return 2 * n + (serializable ? 1 : 0);
  }

  public static boolean isSerializable(long snapshotNumber) {
    return snapshotNumber % 2 != 0;
  }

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

  /** Refuses one more cursor to a session that holds too many. */
  public static void checkRoomForCursor(int held) {
    checkRoom(held, MAX_CURSORS, "cursors", "Close some of its result sets.");
  }

  /** Refuses one more snapshot to a session that holds too many. */
  public static void checkRoomForSnapshot(int held) {
    checkRoom(held, MAX_SNAPSHOTS, "snapshots", "Commit in smaller steps.");
  }

  private static void checkRoom(int held, int limit, String what, String remedy) {
    if (held >= limit) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The connection has %d open %s, which is the limit. %s".formatted(held, what, remedy));
    }
  }
}
