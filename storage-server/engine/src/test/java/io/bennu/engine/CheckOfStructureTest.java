package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.Store;
import io.bennu.api.admin.CheckReport;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.type.DataType;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.Resealing;
import io.bennu.engine.block.Group;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.check.Checker;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A check finds each way in which stored things can be wrong although their checksums hold. */
class CheckOfStructureTest {
  private static final Key M = Key.wrap(new byte[] {'m'});
  private static final int PATCHED_CHANGES = 53;

  private final Engine engine =
      new Disk().open(Fixtures.resources(Sizes.DEFAULT, 1 << 24, System::currentTimeMillis));
  private final KeyValueStore entries = engine.parts().entries();
  private final Store store = engine.connect();
  private final TableSchema table = Fixtures.createSimple(store, Fixtures.NAME, Retention.DEFAULT);
  private final Forger forger = new Forger(engine, table);

  @AfterEach
  void close() {
    engine.close();
  }

  private void assertFinds(String problem) {
    assertThat(Checks.run(engine).problems())
        .anySatisfy(found -> assertThat(found).contains(problem));
  }

  private void edit(Consumer<Edits> change) {
    Edits edits = new Edits();
    change.accept(edits);
    entries.write(edits, true);
  }

  @Test
  void aForgeryWithoutAFaultIsClean() {
    forger.store(forger.run("ace", "gi"), forger.run("bdz"));
    assertThat(Checks.requireClean(engine).bytes()).isPositive();
  }

  @Test
  void keysOutOfOrderInAGroup() {
    forger.store(forger.run("acbd"));
    assertThat(Checks.run(engine).problems())
        .singleElement()
        .asString()
        .startsWith("Table T, keys ")
        .endsWith("is out of order.");
  }

  @Test
  void groupsThatOverlap() {
    forger.store(forger.run("ace", "df"));
    assertFinds("do not sort after those of the group before");
  }

  @Test
  void aKeyInTwoRuns() {
    forger.store(forger.run("abc"), forger.run("cde"));
    assertFinds("is stored twice");
  }

  @Test
  void aKeyThatItsFilterLacks() {
    forger.store(forger.run("ab", List.of(forger.group("abc"))));
    assertFinds("is not found by a look-up");
  }

  @Test
  void aKeyOutsideItsTablet() {
    forger.store(List.of(
        tablet(1, new KeyRange(Key.MIN, M), forger.run("az")),
        tablet(2, new KeyRange(M, Key.MAX))));
    assertFinds("outside their tablet's range");
  }

  @Test
  void keysThatNoTabletHolds() {
    forger.store(List.of(tablet(1, new KeyRange(Key.MIN, M))));
    assertFinds("No tablet holds its keys");
  }

  @Test
  void tabletsThatOverlap() {
    forger.store(List.of(tablet(1, KeyRange.ALL), tablet(2, new KeyRange(M, Key.MAX))));
    assertFinds("leave a gap or overlap");
  }

  private static Tablet tablet(long id, KeyRange range, Run... runs) {
    return new Tablet(id, range, List.of(runs), Forger.COMMIT, 0);
  }

  @Test
  void aSummaryWithAnotherLastKey() {
    storeMisdescribed(new byte[] {1, 'c'}, new byte[] {1, 'd'});
    assertFinds("another key than its summary says");
  }

  @Test
  void aSummaryWithTooEarlyACommit() {
    storeMisdescribed(bytesOf(Forger.COMMIT), bytesOf(Forger.COMMIT - 1));
    assertFinds("outside the group's span of time");
  }

  private void storeMisdescribed(byte[] right, byte[] wrong) {
    Group group = forger.misdescribed(forger.group("abc"), bytes -> replace(bytes, right, wrong));
    forger.store(forger.run("abc", List.of(group)));
  }

  @Test
  void aRunThatCountsAnotherRow() {
    forger.store(List.of(forger.misdescribed(
        tablet(1, KeyRange.ALL, forger.run("abc")),
        manifest -> replace(manifest, bytesOf(3), bytesOf(4)))));
    assertFinds("counts other rows than its groups have");
  }

  @Test
  void aRowWithoutTheHistoryThatItClaims() {
    forger.store(forger.run("abc", List.of(forger.group("abc", 1))));
    assertFinds("A row has lost its history");
  }

  @Test
  void aPatchThatIsRightlyDescribedIsClean() {
    storePatched(bytes -> {});
    assertThat(Checks.run(engine).problems()).isEmpty();
  }

  @Test
  void aPatchThatCountsAnotherChange() {
    storePatched(bytes -> bytes[
        IntStream.range(0, bytes.length)
            .filter(at -> bytes[at] == PATCHED_CHANGES)
            .max()
            .orElseThrow()]++);
    assertFinds("Its patch has lost or gained changes");
  }

  @Test
  void aPatchThatListsAnotherRow() {
    storePatched(bytes -> bytes[bytes.length - 1] = 1);
    assertFinds("Its patch changes a row that it does not list");
  }

  /** A group's description ends with its patch's count, effects and times, and set of rows. */
  private void storePatched(Consumer<byte[]> edit) {
    Group group = forger.patched(forger.group("abc"), 1, PATCHED_CHANGES);
    forger.store(forger.run("abc", List.of(forger.misdescribed(group, edit))));
  }

  @Test
  void aValueOutsideTheBoundsThatScansSkipBy() {
    Group group = forger.group("abc");
    forger.store(forger.run("abc", List.of(group)));
    Resealing.editFirstPart(
        blobOf(group), entries, directory -> replace(directory, bytesOf('a'), bytesOf('b')));
    assertFinds("has a value outside its bounds");
  }

  private static Blob blobOf(Group group) {
    return group.blobs().findFirst().orElseThrow();
  }

  private static byte[] bytesOf(long value) {
    ByteWriter out = new ByteWriter(Long.BYTES);
    out.putLong(value);
    return out.toArray();
  }

  private static void replace(byte[] bytes, byte[] right, byte[] wrong) {
    int at = IntStream.rangeClosed(0, bytes.length - right.length)
        .filter(
            from -> Bytes.compare(bytes, from, from + right.length, right, 0, right.length) == 0)
        .findFirst()
        .orElseThrow();
    System.arraycopy(wrong, 0, bytes, at, wrong.length);
  }

  @Test
  void aBlobThatIsGone() {
    Group group = forger.group("abc");
    forger.store(forger.run("abc", List.of(group)));
    edit(edits -> edits.delete(EntryKind.PART.key(blobOf(group).id())));
    assertFinds("is missing or cut short");
  }

  @Test
  void aBlobThatTheNextOpeningWouldDelete() {
    Group group = forger.group("abc");
    forger.store(forger.run("abc", List.of(group)));
    edit(edits -> engine.parts().blobs().detach(blobOf(group), edits));
    assertFinds("is in use, and marked for deletion");
  }

  @Test
  void aBlobWithTwoOwners() {
    Run run = forger.run("abc");
    forger.store(run, run);
    assertFinds("has two owners");
  }

  @Test
  void blobsWithoutAnOwnerAreCountedBeyondThoseThatAreListed() {
    for (int count = 0; count < 130; count++) {
      Blob blob = engine.parts().blobs().create(List.of(new byte[1]));
      edit(edits -> engine.parts().blobs().attach(blob, edits));
    }
    CheckReport report = Checks.run(engine);
    assertThat(report.problemCount()).isEqualTo(130);
    assertThat(report.problems()).hasSize(100).allMatch(found -> found.contains("has no owner"));
  }

  @Test
  void aChangeFeedOutOfOrder() {
    Table stored = engine.parts().catalog().get(table.id());
    for (long key = 0; key < 2; key++) {
      Fixtures.upsert(store, table, List.of(List.of(key)));
      engine.compactor().compact(stored, Depth.MINOR);
    }
    var journal = entries.snapshot(Set.of(EntryKind.JOURNAL));
    assertThat(journal).hasSize(2);
    edit(edits -> {
      edits.put(journal.firstKey().bytes(), journal.lastEntry().getValue());
      edits.put(journal.lastKey().bytes(), journal.firstEntry().getValue());
    });
    assertFinds("Table T, change feed: Its positions are out of order");
  }

  @Test
  void anIdThatWouldBeGivenAgain() {
    edit(edits -> edits.delete(EntryKind.PROGRESS.key()));
    assertFinds("Its id would be given out again");
  }

  @Test
  void anIndexWithoutStorage() {
    store.define(
        Indexes.create("I", false, List.of(Indexes.column("N", DataType.BIGINT)), null),
        Commit.CLOCK);
    edit(edits -> entries.snapshot(Set.of(EntryKind.SCHEMA)).keySet().stream()
        .filter(key -> EntryKind.number(key.bytes(), 0) != table.id())
        .forEach(key -> edits.delete(key.bytes())));
    assertFinds("Its index I has no storage");
  }

  @Test
  void aCatalogThatCannotBeRead() {
    Key schema = entries.snapshot(Set.of(EntryKind.SCHEMA)).firstKey();
    edit(edits -> edits.put(schema.bytes(), new byte[] {1, 2, 3}));
    assertFinds("The catalog: ");
  }

  @Test
  void aCancelledCheckReportsNothing() {
    forger.store(forger.run("ace", "gi"));
    List<SqlError> outcomes = new ArrayList<>();
    for (int asked = 0; !outcomes.contains(null); asked++) {
      int[] left = {asked};
      outcomes.add(Fixtures.errorOf(() -> assertThat(
              Checker.run(engine.parts(), null, () -> left[0]-- <= 0).problems())
          .isEmpty()));
    }
    assertThat(outcomes).hasSizeGreaterThan(5).containsOnly(SqlError.CANCELLED, null);
  }
}
