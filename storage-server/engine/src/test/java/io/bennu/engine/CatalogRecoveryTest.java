package io.bennu.engine;

import static io.bennu.engine.CatalogSamples.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.SequenceDefinition;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is left of the catalog and of sequences after a restart or a loss of power. */
class CatalogRecoveryTest {
  private static Engine open(Disk disk) {
    return disk.open(
        Fixtures.resources(Fixtures.tiny(1 << 14), 1 << 24, System::currentTimeMillis));
  }

  /** Every table and object, with the rows of each table and index. */
  private static List<Object> contents(Store store) {
    List<Object> all = new ArrayList<>();
    for (TableSchema table : store.tables(ReadView.UNBOUNDED)) {
      Stream.concat(Stream.of(table), store.indexes(table.id()).stream().map(Index::storage))
          .forEach(
              each -> all.add(List.of(each, Fixtures.readAll(store, each, ReadView.UNBOUNDED))));
    }
    Stream.of(CatalogObject.Kind.values()).map(store::objects).forEach(all::add);
    return all;
  }

  private static List<Object> survivors(Disk disk) {
    try (Engine engine = open(disk.afterPowerLoss())) {
      assertThat(engine.parts().catalog().all())
          .filteredOn(
              table -> table.definition().isStorage() && table.definition().drop() == null)
          .hasSameSizeAs(engine.connect().objects(CatalogObject.Kind.INDEX));
      return contents(engine.connect());
    }
  }

  @Test
  void eachStatementSurvivesWholeOrNotAtAll() {
    Disk disk = new Disk();
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      store.define(CatalogSamples.table(), Commit.CLOCK);
      Fixtures.upsert(
          store,
          store.table(TABLE, ReadView.UNBOUNDED).orElseThrow(),
          LongStream.range(0, 40)
              .mapToObj(key -> List.<Object>of("a", key, key))
              .toList());
      List<Ddl> statements = new ArrayList<>(CatalogSamples.statements());
      statements.add(
          new ObjectDdl.Drop(CatalogObject.Kind.SCHEMA, new TableName("", "S"), false, true));
      for (Ddl ddl : statements) {
        List<Object> before = contents(store);
        List<Disk> crashes = new ArrayList<>();
        disk.onForcedWrite = () -> crashes.add(disk.afterPowerLoss());
        store.define(ddl, Commit.CLOCK);
        List<Object> after = contents(store);

        assertThat(after).isNotEqualTo(before);
        assertThat(survivors(disk)).as("after %s", ddl).isEqualTo(after);
        assertThat(crashes).isNotEmpty();
        crashes.forEach(crash -> assertThat(survivors(crash)).as("in %s", ddl).isIn(before, after));
      }
    }
  }

  @Test
  void aSequenceSkipsAtMostItsCacheInACrashAndNothingInARestart() {
    Disk disk = new Disk();
    long id;
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      SequenceDefinition cacheOfFive = new SequenceDefinition(null, null, null, null, false, 5L);
      store.define(new ObjectDdl.CreateSequence(TABLE, false, cacheOfFive), Commit.CLOCK);
      id = store.objects(CatalogObject.Kind.SEQUENCE).get(0).id();
      for (int count : List.of(1, 1, 3, 1, 20, 1, 1)) {
        long last = store.nextValues(id, count) + count - 1;
        try (Engine survivor = open(disk.afterPowerLoss())) {
          assertThat(survivor.connect().nextValues(id, 1)).isBetween(last + 1, last + 5);
        }
      }
    }
    try (Engine engine = open(disk)) {
      assertThat(engine.connect().nextValues(id, 1)).isEqualTo(29);
    }
  }

  @Test
  void aNewViewNeverGetsTheValuesOfOneThatWasDroppedBeforeARestart() {
    Disk disk = new Disk();
    TableView dropped;
    try (Engine engine = open(disk)) {
      engine.connect().define(CatalogSamples.table(), Commit.CLOCK);
      createView(engine.connect("b"), "V");
      dropped = createView(engine.connect("a"), "V");
      engine
          .connect("a")
          .define(new ObjectDdl.Drop(dropped.kind(), dropped.name(), false, false), Commit.CLOCK);
    }
    try (Engine engine = open(disk)) {
      TableView again = createView(engine.connect("a"), "V");
      assertThat(again.id()).isGreaterThan(dropped.id());
      assertThat(again.columns().get(0).id())
          .isNotEqualTo(dropped.columns().get(0).id());
    }
  }

  @Test
  void viewsOfOtherRowsShareColumnsAndLeaveTheTableAlone() {
    try (Engine engine = Engine.inMemory()) {
      Store store = engine.connect();
      store.define(CatalogSamples.table(), Commit.CLOCK);
      createView(
          engine.connect("first"), "V", new ObjectDdl.FixedColumn(CatalogSamples.column("K"), 0L));
      TableSchema table = store.table(TABLE, ReadView.UNBOUNDED).orElseThrow();
      for (long i = 0; i < 10_000; i++) {
        try (Store tenant = engine.connect("t" + i % 100)) {
          createView(tenant, "V" + i, new ObjectDdl.FixedColumn(CatalogSamples.column("K"), i));
        }
      }
      assertThat(store.table(TABLE, ReadView.UNBOUNDED)).contains(table);
      assertThat(engine.connect("t7").objects(CatalogObject.Kind.VIEW)).hasSize(100);
    }
  }

  private static TableView createView(Store store, String name, ObjectDdl.FixedColumn... fixed) {
    store.define(CatalogSamples.view(name, fixed), Commit.CLOCK);
    return (TableView)
        store.object(CatalogObject.Kind.VIEW, CatalogSamples.name(name)).orElseThrow();
  }
}
