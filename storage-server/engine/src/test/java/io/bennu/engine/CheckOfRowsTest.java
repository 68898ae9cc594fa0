package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Constraint;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.engine.catalog.Attaching;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A check finds each way in which an index or a constraint can disagree with its table. */
class CheckOfRowsTest {
  private static final int ROWS = 3_000;

  private final Engine engine =
      new Disk().open(Fixtures.resources(Sizes.DEFAULT, 1 << 24, System::currentTimeMillis));
  private final Store store = engine.connect();

  @BeforeEach
  void fill() {
    Fixtures.upsert(
        store,
        Fixtures.createSimple(store, Fixtures.NAME, Retention.DEFAULT),
        LongStream.range(0, ROWS)
            .mapToObj(key -> List.<Object>of(key, 10 * key, "s" + key))
            .toList());
  }

  @AfterEach
  void close() {
    engine.close();
  }

  private TableSchema schema() {
    return store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  private Table table() {
    return engine.parts().catalog().get(schema().id());
  }

  private void define(Ddl ddl) {
    store.define(ddl, Commit.CLOCK);
  }

  private void createIndex(boolean unique) {
    define(Indexes.create("I", unique, List.of(Indexes.column("N", DataType.BIGINT)), null, "S"));
  }

  private void upsert(Object... row) {
    Fixtures.upsert(store, schema(), List.of(Arrays.asList(row)));
  }

  private void delete(long key) {
    Write write = Fixtures.write(
        schema(), Write.Kind.DELETE, schema().columns().subList(0, 1), List.of(List.of(key)), null);
    store.commit(new Commit(List.of(write), Commit.CLOCK));
  }

  /** Makes the writes with an upkeep that has forgotten the index, and returns what is found. */
  private List<String> problemsAfter(Runnable writes) {
    assertThat(Checks.requireClean(engine).indexes()).isOne();
    Index index = table().indexes().get(0);
    engine.parts().timeline().runLocked(() -> engine.parts().catalog().detach(index));
    writes.run();
    Attaching.attach(table(), index);
    return Checks.run(engine).problems();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRowWithoutItsEntry(boolean flushed) {
    createIndex(false);
    List<String> problems = problemsAfter(() -> {
      upsert(-1L, 5L, null);
      if (flushed) {
        engine.compactor().compact(table(), Depth.MINOR);
      }
    });
    assertThat(problems)
        .singleElement()
        .asString()
        .startsWith("Index I of T: It lacks the entry (5, -1, NULL).");
  }

  @Test
  void anEntryWithoutItsRow() {
    createIndex(false);
    assertThat(problemsAfter(() -> delete(7)))
        .singleElement()
        .asString()
        .contains("It has the entry (70, 7, 's7'), which no row calls for");
  }

  @Test
  void anIncludedValueThatIsStale() {
    createIndex(false);
    assertThat(problemsAfter(() -> upsert(7L, 70L, "new")))
        .anyMatch(problem -> problem.contains("It lacks the entry (70, 7, 'new')"))
        .anyMatch(problem -> problem.contains("It has the entry (70, 7, 's7')"))
        .hasSize(2);
  }

  @Test
  void twoRowsThatSwappedTheirValues() {
    createIndex(false);
    assertThat(problemsAfter(() -> {
          upsert(7L, 80L, "s8");
          upsert(8L, 70L, "s7");
        }))
        .hasSize(4);
  }

  @Test
  void aDuplicateUnderAUniqueIndex() {
    createIndex(true);
    assertThat(problemsAfter(() -> upsert(-1L, 70L, "s7")))
        .singleElement()
        .asString()
        .contains("It lacks the entry (70, ");
  }

  @Test
  void onlyTheRowsOfAPartialIndexCount() {
    define(Indexes.create(
        "I",
        false,
        List.of(Indexes.with("N", Operator.ADD, 1)),
        Indexes.with("N", Operator.LESS, 100)));
    assertThat(problemsAfter(() -> {
          upsert(-1L, 500L);
          upsert(-2L, 5L);
        }))
        .singleElement()
        .asString()
        .contains("It lacks the entry (6, -2)");
  }

  @Test
  void ofManyDifferencesAFewAreNamedAndARebuildEndsThem() {
    createIndex(false);
    assertThat(problemsAfter(() -> LongStream.range(0, 200).forEach(this::delete)))
        .hasSize(5);
    define(new IndexDdl.Alter(Fixtures.NAME, "I", false, IndexDdl.Action.REBUILD));
    assertThat(Checks.requireClean(engine).rows()).isEqualTo(ROWS - 200);
  }

  @Test
  void aDisabledIndexMayBeStale() {
    createIndex(false);
    define(new IndexDdl.Alter(Fixtures.NAME, "I", false, IndexDdl.Action.DISABLE));
    delete(7);
    assertThat(Checks.requireClean(engine).indexes()).isZero();
  }

  @Test
  void rowsThatBreakConstraints() {
    define(new AlterTable.SetNotNull(Fixtures.NAME, new Ddl.ColumnName("", "S"), true));
    Constraint check = new Constraint.Condition("SMALL", Indexes.with("N", Operator.LESS, 1 << 20));
    define(new Ddl.AddColumns(Fixtures.NAME, false, List.of(), List.of(check), null, null));
    Checks.requireClean(engine);

    TableSchema free = Fixtures.createSimple(store, new TableName("", "FREE"), Retention.DEFAULT);
    Fixtures.upsert(store, free, List.of(List.of(1L, 1L << 30)));
    table().setTablets(engine.parts().catalog().get(free.id()).tablets());
    assertThat(Checks.run(engine).problems())
        .allMatch(problem -> problem.startsWith("Table T: "))
        .anyMatch(problem -> problem.contains("SMALL"))
        .anyMatch(problem -> problem.contains("NULL"))
        .hasSize(2);
  }
}
