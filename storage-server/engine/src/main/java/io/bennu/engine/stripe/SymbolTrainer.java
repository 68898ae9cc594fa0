package io.bennu.engine.stripe;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds {@link Symbols} for the texts of one section, group after group. It trains anew only when
 * the last table has stopped doing well, and seldom tries again where none helps.
 */
final class SymbolTrainer {
  /** Less text would not pay for its table. */
  private static final int MIN_BYTES = 16 << 10;

  /** Values this long compress well enough by themselves. */
  private static final int MAX_AVERAGE_BYTES = 1024;

  private static final int SAMPLE_BYTES = 16 << 10;
  private static final int ROUNDS = 5;
  private static final int MIN_USES = 3;
  private static final double MAX_RATIO = 0.75;
  private static final double TOLERATED_DECAY = 1.15;
  private static final int GROUPS_AFTER_FAILURE = 100;

  /** Text whose pairs of bytes are as varied as so many equally likely ones is not worth trying. */
  private static final int NOISY_PAIRS = 640;

  /** In training, the codes from here on stand for the bytes that are escaped. */
  private static final int FIRST_BYTE = 256;

  private static final int TOKENS = 2 * FIRST_BYTE;

  private record Symbol(long word, int length) {
    Symbol followedBy(Symbol next) {
      int total = Math.min(Long.BYTES, length + next.length);
      return new Symbol(word | next.word << (Byte.SIZE * length), total);
    }
  }

  private @Nullable Symbols symbols;
  private double ratio;
  private int skippedGroups;

  /** Encodes the texts and returns their table, or leaves them and returns null. */
  @Nullable
  Symbols encode(List<Texts> columns) {
    long bytes = columns.stream().mapToLong(Texts::dataBytes).sum();
    if (bytes < MIN_BYTES
        || bytes > MAX_AVERAGE_BYTES * columns.stream().mapToLong(Texts::count).sum()
        || skippedGroups-- > 0) {
      return null;
    }
    if (symbols == null || encode(columns, symbols) > TOLERATED_DECAY * ratio * bytes) {
      BytesVector sample = sample(columns, bytes);
      symbols = isNoise(sample) ? null : train(sample);
      ratio = symbols == null ? 1 : (double) encode(columns, symbols) / bytes;
    }
    if (ratio > MAX_RATIO) {
      columns.forEach(Texts::forgetEncoding);
      symbols = null;
      skippedGroups = GROUPS_AFTER_FAILURE;
    }
    return symbols;
  }

  private static long encode(List<Texts> columns, Symbols table) {
    long bytes = Symbols.TABLE_BYTES;
    for (Texts column : columns) {
      bytes += column.encode(table);
    }
    return bytes;
  }

  private static BytesVector sample(List<Texts> columns, long bytes) {
    BytesVectorBuilder sample = new BytesVectorBuilder(256);
    int step = (int) (bytes / SAMPLE_BYTES);
    int index = 0;
    for (Texts column : columns) {
      for (; index < column.count(); index += step) {
        column.appendTo(index, SAMPLE_BYTES / 16, sample);
      }
      index -= column.count();
    }
    return sample.vector();
  }

  private static boolean isNoise(BytesVector sample) {
    char[] seen = new char[1 << Short.SIZE];
    long size = sample.offsets()[sample.entryCount()];
    long equalPairs = 0;
    for (int at = 0; at < size - 1; at++) {
      equalPairs += seen[Bytes.getUnsignedShort(sample.data(), at)]++;
    }
    return equalPairs * NOISY_PAIRS < size * size / 2;
  }

  /** Each round encodes the sample, and keeps the symbols and their pairs that cover the most. */
  private static Symbols train(BytesVector sample) {
    Symbols table = new Symbols();
    for (int round = 1; round <= ROUNDS; round++) {
      table = best(uses(table, sample, round < ROUNDS));
    }
    return table;
  }

  private static Map<Symbol, Integer> uses(Symbols table, BytesVector sample, boolean withPairs) {
    int[] singles = new int[TOKENS];
    int[] pairs = new int[sample.offsets()[sample.entryCount()]];
    int pairCount = 0;
    for (int value = 0; value < sample.entryCount(); value++) {
      for (int at = sample.start(value), end = sample.end(value), previous = -1; at < end; ) {
        long word = Bytes.word(sample.data(), at, end);
        int code = table.match(word, end - at);
        int token = code == Symbols.ESCAPE ? FIRST_BYTE + ((int) word & 0xFF) : code;
        singles[token]++;
        if (withPairs && previous >= 0) {
          pairs[pairCount++] = previous * TOKENS + token;
        }
        previous = table.length(code) < Long.BYTES ? token : -1;
        at += table.length(code);
      }
    }
    Map<Symbol, Integer> uses = new HashMap<>();
    for (int token = 0; token < TOKENS; token++) {
      if (singles[token] >= MIN_USES) {
        uses.put(symbol(table, token), singles[token]);
      }
    }
    Arrays.sort(pairs, 0, pairCount);
    for (int from = 0, to = 0; from < pairCount; from = to) {
      while (to < pairCount && pairs[to] == pairs[from]) {
        to++;
      }
      if (to - from >= MIN_USES) {
        Symbol first = symbol(table, pairs[from] / TOKENS);
        uses.merge(first.followedBy(symbol(table, pairs[from] % TOKENS)), to - from, Integer::sum);
      }
    }
    return uses;
  }

  private static Symbol symbol(Symbols table, int token) {
    return token >= FIRST_BYTE
        ? new Symbol(token - FIRST_BYTE, 1)
        : new Symbol(table.word(token), table.length(token));
  }

  /** A single byte is worth more than its length, as without a code it takes two. */
  private static Symbols best(Map<Symbol, Integer> uses) {
    Symbols table = new Symbols();
    uses.entrySet().stream()
        .sorted(Comparator.comparingInt(
            use -> -use.getValue() * (use.getKey().length == 1 ? 4 : use.getKey().length)))
        .takeWhile(use -> !table.isFull())
        .forEachOrdered(use -> table.add(use.getKey().word, use.getKey().length));
    return table;
  }
}
