package io.bennu.engine.scan;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.BytesVector;

/**
 * Finds the first of several distinct keys again and again, each time that the winner is replaced
 * by a key that follows it. It is a tree of losers with offset-value codes: a key is coded by the
 * first four-byte word in which it differs from the key that beat it, so most matches compare two
 * numbers, however long a prefix the keys share.
 *
 * <pre>
 * code  how early the word is (15 bits), the word (32), the player (16)
 * </pre>
 */
final class Tournament {
  static final int MAX_PLAYERS = 1 << 16;

  private static final int PLAYER_BITS = 16;
  private static final int PLAYER = MAX_PLAYERS - 1;
  private static final int PLACE_SHIFT = PLAYER_BITS + Integer.SIZE;
  private static final int LAST_WORD = Short.MAX_VALUE;

  private final int saltBytes;
  private final int inversion;
  private final byte[][] data;
  private final int[] starts;
  private final int[] ends;

  /** The winner, and then the loser of each match. */
  private final long[] tree;

  /** The first {@code saltBytes} of the keys play no part in the order. */
  Tournament(int players, boolean reverse, int saltBytes) {
    this.saltBytes = saltBytes;
    this.inversion = reverse ? -1 : 0;
    this.data = new byte[players][];
    this.starts = new int[players];
    this.ends = new int[players];
    this.tree = new long[players];
  }

  /** Call for each player, and then {@link #start}. */
  void enter(int player, BytesVector keys, int row) {
    data[player] = keys.data();
    starts[player] = keys.offsets()[row] + saltBytes;
    ends[player] = keys.offsets()[row + 1];
  }

  void start() {
    tree[0] = playFrom(1);
  }

  private long playFrom(int node) {
    if (node >= tree.length) {
      return code(node - tree.length, 0);
    }
    tree[node] = playFrom(2 * node);
    return match(node, playFrom(2 * node + 1));
  }

  int winner() {
    return (int) tree[0] & PLAYER;
  }

  /** Replaces the winner's key by a later one of the same vector. */
  void advance(int[] offsets, int row) {
    int player = winner();
    byte[] bytes = data[player];
    int start = offsets[row] + saltBytes;
    int end = offsets[row + 1];
    int shared = sharedBytes(player, bytes, start, end);
    starts[player] = start;
    ends[player] = end;
    long code = code(player, shared / Integer.BYTES);
    for (int node = (player + tree.length) / 2; node > 0; node /= 2) {
      code = match(node, code);
    }
    tree[0] = code;
  }

  /** Between a player's key and another. Quicker than the JDK's on short values. */
  private int sharedBytes(int player, byte[] key, int from, int to) {
    for (int shared = 0; ; shared += Long.BYTES) {
      long difference = Bytes.word(data[player], starts[player] + shared, ends[player])
          ^ Bytes.word(key, from + shared, to);
      if (difference != 0) {
        return shared + Long.numberOfTrailingZeros(difference) / Byte.SIZE;
      }
    }
  }

  private long code(int player, int place) {
    long prefix = Bytes.prefix(data[player], starts[player] + Integer.BYTES * place, ends[player]);
    int word = (int) ((prefix ^ Long.MIN_VALUE) >>> Integer.SIZE) ^ inversion;
    return (long) (LAST_WORD - place) << PLACE_SHIFT
        | Integer.toUnsignedLong(word) << PLAYER_BITS
        | player;
  }

  /** Leaves the loser at the node, and returns the winner. */
  private long match(int node, long code) {
    long other = tree[node];
    long difference = code - other;
    if ((code ^ other) >>> PLAYER_BITS == 0) {
      return breakTie(node, code, other);
    }
    // Without a branch, as no processor could predict it.
    long ifLess = difference & (difference >> (Long.SIZE - 1));
    tree[node] = code - ifLess;
    return other + ifLess;
  }

  private long breakTie(int node, long code, long other) {
    int one = (int) code & PLAYER;
    int two = (int) other & PLAYER;
    int shared = sharedBytes(one, data[two], starts[two], ends[two]);
    long first = code(one, shared / Integer.BYTES);
    long second = code(two, shared / Integer.BYTES);
    tree[node] = Math.max(first, second);
    return first < second ? code : other;
  }
}
