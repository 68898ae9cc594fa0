package io.bennu.engine;

import static io.bennu.engine.Fixtures.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A scan under a LIMIT lays out its later pieces only when it gets to them. */
class LimitedScanTest {
  private static final long ROWS = 900;
  private static final long LIMIT = 700;
  private static final long NEVER = Long.MAX_VALUE / 2;

  @ParameterizedTest(name = "{0} buckets")
  @ValueSource(ints = {0, 4})
  void givesTheSameRowsFromAnyStartInBothDirections(int buckets) {
    Sizes sizes = new Sizes(4, 1 << 20, 100, 1 << 30, NEVER, NEVER, NEVER);
    try (Engine engine = new Disk().open(Fixtures.resources(sizes, 1 << 24, () -> 1_000))) {
      Store store = engine.connect();
      TableSchema table = Fixtures.createSimple(
          store, NAME, new TableOptions(buckets, "0", false, Retention.DEFAULT));
      for (long run = 0; run < 3; run++) {
        engine.compactor().compact(engine.parts().catalog().require(NAME), Depth.MINOR);
        Fixtures.upsert(
            store, table, rows(LongStream.iterate(run, key -> key < ROWS, key -> key + 3)));
      }
      for (long bound = 0; bound < ROWS; bound += 37) {
        assertThat(read(store, table, Operator.GREATER, bound, Plan.Direction.FORWARD))
            .isEqualTo(rows(LongStream.range(bound + 1, ROWS).limit(LIMIT)));
        assertThat(read(store, table, Operator.LESS, bound, Plan.Direction.REVERSE))
            .isEqualTo(rows(
                LongStream.iterate(bound - 1, key -> key >= 0, key -> key - 1).limit(LIMIT)));
      }
    }
  }

  private static List<List<Object>> rows(LongStream keys) {
    return keys.mapToObj(List::<Object>of).toList();
  }

  private static List<List<Object>> read(
      Store store, TableSchema table, Operator comparison, long bound, Plan.Direction direction) {
    Expr keys = new Expr.Call(
        comparison,
        List.of(new Expr.Field(0, DataType.BIGINT), new Expr.Literal(bound, DataType.BIGINT)),
        DataType.BOOLEAN);
    Plan scan = new Plan.Scan(table, table.columns().subList(0, 1), keys, direction);
    Plan limited = new Plan.Limit(scan, null, new Expr.Literal(LIMIT, DataType.BIGINT));
    return Fixtures.read(store, limited, ReadView.LATEST);
  }
}
