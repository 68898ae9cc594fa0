package io.bennu.engine.stripe;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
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
      symbols = train(sample(columns, bytes));
      ratio = (double) encode(columns, symbols) / bytes;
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

  /** Each round encodes the sample, and keeps the symbols and their pairs that cover the most. */
  private static Symbols train(BytesVector sample) {
    Symbols table = new Symbols();
    for (int round = 1; round <= ROUNDS; round++) {
      Map<Symbol, Integer> uses = new HashMap<>();
      for (int value = 0; value < sample.entryCount(); value++) {
        count(table, sample, value, round < ROUNDS, uses);
      }
      table = best(uses);
    }
    return table;
  }

  private static void count(
      Symbols table, BytesVector sample, int value, boolean withPairs, Map<Symbol, Integer> uses) {
    Symbol previous = null;
    for (int at = sample.start(value), end = sample.end(value); at < end; ) {
      long word = Bytes.word(sample.data(), at, end);
      int code = table.match(word, end - at);
      Symbol symbol =
          new Symbol(code == Symbols.ESCAPE ? word & 0xFF : table.word(code), table.length(code));
      uses.merge(symbol, 1, Integer::sum);
      if (withPairs && previous != null && previous.length < Long.BYTES) {
        uses.merge(previous.followedBy(symbol), 1, Integer::sum);
      }
      previous = symbol;
      at += symbol.length;
    }
  }

  /** A single byte is worth more than its length, as without a code it takes two. */
  private static Symbols best(Map<Symbol, Integer> uses) {
    Symbols table = new Symbols();
    uses.entrySet().stream()
        .filter(use -> use.getValue() >= MIN_USES)
        .sorted(Comparator.comparingInt(
            use -> -use.getValue() * (use.getKey().length == 1 ? 4 : use.getKey().length)))
        .takeWhile(use -> !table.isFull())
        .forEachOrdered(use -> table.add(use.getKey().word, use.getKey().length));
    return table;
  }
}
