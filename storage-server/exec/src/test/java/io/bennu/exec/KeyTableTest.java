package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.hash.KeyTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A table numbers keys as a map does, however they are spread. */
class KeyTableTest {
  private static final int ROWS = 300;

  @Test
  void numbersEachKeyOnce() {
    Seeds.forEach(20, random -> {
      List<DataType> types = Stream.generate(
              () -> random.nextBoolean() ? DataType.BIGINT : DataType.VARCHAR)
          .limit(1 + random.nextInt(3))
          .toList();
      long stride = random.nextBoolean() ? 1 : random.nextLong();
      int bound = 2 << random.nextInt(9);
      KeyTable table = new KeyTable(types);
      KeyTable.Lookup adder = table.new Lookup(true);
      KeyTable.Lookup finder = table.new Lookup(false);
      Map<List<Object>, Integer> model = new HashMap<>();
      for (int batch = 1; batch < 10; batch++) {
        int values = bound + batch;
        List<List<Object>> keys = Stream.generate(() -> types.stream()
                .map(type -> value(type, random.nextInt(values) * stride))
                .toList())
            .limit(ROWS)
            .toList();
        int[] found = finder.ids(batch(types, keys));
        for (int row = 0; row < ROWS; row++) {
          assertThat(Math.max(-1, found[row])).isEqualTo(model.getOrDefault(keys.get(row), -1));
        }
        int[] added = adder.ids(batch(types, keys));
        for (int row = 0; row < ROWS; row++) {
          model.putIfAbsent(keys.get(row), added[row]);
          assertThat(added[row]).isEqualTo(model.get(keys.get(row)));
        }
        assertThat(Set.copyOf(model.values())).hasSize(model.size()).hasSize(table.size());
      }
    });
  }

  private static Object value(DataType type, long number) {
    return number == 0
        ? null
        : type.storedAsLong() ? (Object) number : "x".repeat((int) (number & 63)) + number;
  }

  private static Batch batch(List<DataType> types, List<List<Object>> keys) {
    BatchBuilder rows = new BatchBuilder(types, keys.size());
    for (List<Object> key : keys) {
      for (int column = 0; column < types.size(); column++) {
        rows.column(column).appendValue(types.get(column), key.get(column));
      }
      rows.endRow();
    }
    return rows.batch();
  }
}
