package io.bennu.engine;

import static io.bennu.engine.Fixtures.NAME;
import static io.bennu.engine.Fixtures.errorOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What other sessions can do while an index is being filled. */
@Timeout(60)
class ConcurrentDdlTest {
  private final Disk disk = new Disk();
  private final Semaphore stalled = new Semaphore(0);
  private final Semaphore resume = new Semaphore(0);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private Engine engine;
  private Store builder;
  private Store other;
  private TableSchema table;
  private Future<SqlError> build;

  @BeforeEach
  void stallABuild() throws InterruptedException {
    Supplier<Engine> open = () ->
        disk.open(Fixtures.resources(Fixtures.tiny(1 << 14), 1 << 24, System::currentTimeMillis));
    try (Engine loader = open.get()) {
      table = Fixtures.createSimple(loader.connect(), NAME, Retention.DEFAULT);
      Fixtures.upsert(
          loader.connect(),
          table,
          LongStream.range(0, 50).mapToObj(key -> List.<Object>of(key, key)).toList());
      loader.connect().define(new Ddl.Compact(NAME), Commit.CLOCK);
      Store global = loader.connect();
      global.define(CatalogSamples.table(), Commit.CLOCK);
      TableSchema shared =
          global.table(CatalogSamples.TABLE, ReadView.UNBOUNDED).orElseThrow();
      Fixtures.upsert(global, shared, List.of(List.of("a", 1L, 1L), List.of("b", 1L, 2L)));
      global.define(new Ddl.Compact(CatalogSamples.TABLE), Commit.CLOCK);
    }
    engine = open.get();
    builder = engine.connect();
    other = engine.connect();
    build = stalled(builder, CatalogSamples.index(NAME, "I", "N"));
  }

  /** Returns once the statement is stuck in its first read of the disk. */
  private Future<SqlError> stalled(Store store, Ddl ddl) throws InterruptedException {
    disk.onRead = () -> {
      disk.onRead = () -> {};
      stalled.release();
      resume.acquireUninterruptibly();
    };
    Future<SqlError> outcome = inBackground(store, ddl);
    stalled.acquire();
    return outcome;
  }

  @AfterEach
  void close() {
    resume.release();
    threads.shutdown();
    engine.close();
  }

  private Future<SqlError> inBackground(Store store, Ddl ddl) {
    return threads.submit(() -> errorOf(() -> store.define(ddl, Commit.CLOCK)));
  }

  private void assertNoIndexIsLeft() {
    assertThat(engine.parts().catalog().require(NAME).indexes()).isEmpty();
    assertThat(other.objects(CatalogObject.Kind.INDEX)).isEmpty();
    assertThat(other.table(NAME, ReadView.UNBOUNDED)).contains(table);
  }

  @Test
  void ddlOfTheSameTableWaitsItsTurn() throws Exception {
    assertThat(other.indexes(table.id())).isEmpty();
    Future<SqlError> truncate = inBackground(other, new Ddl.Truncate(NAME, true, false));
    assertThatThrownBy(() -> truncate.get(100, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    resume.release();
    assertThat(build.get()).isNull();
    assertThat(truncate.get()).isNull();
    Index index = (Index) other.objects(CatalogObject.Kind.INDEX).get(0);
    assertThat(Fixtures.readAll(other, index.storage(), ReadView.UNBOUNDED)).isEmpty();
  }

  @Test
  void otherDdlGoesOnAndMayTakeTheName() throws Exception {
    Fixtures.createSimple(other, new TableName("", "I"), Retention.DEFAULT);
    resume.release();
    assertThat(build.get()).isEqualTo(SqlError.TABLE_EXISTS);
    assertNoIndexIsLeft();
  }

  @Test
  void oneTenantsBuildDoesNotHoldUpAnotherTenant() throws Exception {
    resume.release();
    assertThat(build.get()).isNull();
    Ddl index = CatalogSamples.index(CatalogSamples.name("V"), "I", "N");
    Store first = engine.connect("a");
    Store second = engine.connect("b");
    first.define(CatalogSamples.view("V"), Commit.CLOCK);
    // Readers of a run wait for whoever is reading its list of groups.
    engine.parts().catalog().require(CatalogSamples.TABLE).tablets().list().stream()
        .flatMap(tablet -> tablet.runs().stream())
        .forEach(run -> assertThat(run.groups()).isNotEmpty());
    Future<SqlError> slow = stalled(first, index);
    second.define(CatalogSamples.view("V"), Commit.CLOCK);
    second.define(index, Commit.CLOCK);
    assertThat(slow).isNotDone();
    resume.release();
    assertThat(slow.get()).isNull();
    for (Store tenant : List.of(first, second)) {
      Index own = (Index)
          tenant.object(CatalogObject.Kind.INDEX, CatalogSamples.name("I")).orElseThrow();
      assertThat(Fixtures.readAll(tenant, own.storage(), ReadView.UNBOUNDED)).hasSize(1);
    }
  }

  @Test
  void aCancelledBuildLeavesNothing() throws Exception {
    builder.cancel();
    resume.release();
    assertThat(build.get()).isEqualTo(SqlError.CANCELLED);
    assertNoIndexIsLeft();
  }
}
