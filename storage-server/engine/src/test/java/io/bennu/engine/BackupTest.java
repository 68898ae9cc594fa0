package io.bennu.engine;

import static io.bennu.engine.BackupRig.UNWATCHED;
import static io.bennu.engine.Fixtures.errorOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.admin.BackupContents;
import io.bennu.api.admin.BackupRequest;
import io.bennu.api.admin.BackupRequest.Stretch;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.error.SqlError;
import io.bennu.engine.backup.Backup;
import io.bennu.engine.backup.BackupCheck;
import io.bennu.engine.backup.Restore;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a backup copies, and that no failure of one spoils the one before. */
class BackupTest {
  @TempDir
  Path root;

  private BackupRig rig;

  @BeforeEach
  void fill() {
    rig = new BackupRig(root, Sizes.DEFAULT);
    rig.write(0, 5_000);
    rig.compact(Depth.MINOR);
    rig.write(4_990, 5_010);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void aLaterBackupCopiesOnlyWhatIsNew() {
    Backup.Outcome first = rig.backUp();
    assertThat(first.copiedBytes()).isEqualTo(first.allBytes()).isGreaterThan(40_000);
    assertThat(rig.backUp().copiedBytes()).isZero();

    rig.write(6_000, 6_010);
    assertThat(rig.backUp().copiedBytes()).isBetween(1L, first.allBytes() / 20);
    assertThat(rig.restoredRows()).isEqualTo(rig.rows());

    rig.compact(Depth.MINOR);
    assertThat(rig.backUp().copiedBytes()).isBetween(1L, first.allBytes() / 10);
    assertThat(rig.restoredRows()).isEqualTo(rig.rows());
  }

  @Test
  void theFolderStaysWithinTwiceItsBackup() throws IOException {
    for (long round = 0; round < 8; round++) {
      rig.write(round * 600, round * 600 + 700);
      rig.compact(Depth.MAJOR);
      long needed = rig.backUp().allBytes();
      long packs = 0;
      for (Path pack : FolderDamage.files(rig.backup, ".pack")) {
        packs += Files.size(pack);
      }
      assertThat(packs).isBetween(needed, 2 * needed);
    }
    assertThat(rig.restoredRows()).isEqualTo(rig.rows());
  }

  @Test
  void aValueLargerThanOneReadIsCopied() {
    StringBuilder text = new StringBuilder();
    new Random(1).longs(450_000).forEach(bits -> text.append(Long.toString(bits, 36)));
    Fixtures.upsert(rig.store, rig.table(), List.of(List.of(-1L, 0L, text.toString())));
    rig.compact(Depth.MINOR);
    Fixtures.upsert(rig.store, rig.table(), List.of(List.of(-2L, 0L, text.toString())));
    assertThat(rig.backUp().allBytes()).isGreaterThan(4L * BackupRequest.MAX_READ_BYTES);
    assertThat(rig.restoredRows().equals(rig.rows())).isTrue();
  }

  @Test
  void aBackupThatIsStoppedLeavesTheEarlierOne() throws IOException {
    rig.backUp();
    Map<Path, String> before = FolderDamage.contents(rig.backup);
    rig.write(0, 6_000);
    rig.compact(Depth.MAJOR);
    int stop = 0;
    for (; ; stop++) {
      int[] left = {stop};
      Runnable backUp = () -> Backup.run(rig.store, rig.backup, (done, all) -> {
        if (left[0]-- == 0) {
          throw SqlError.CANCELLED.with("Stopped.");
        }
      });
      if (errorOf(backUp) == null) {
        break;
      }
      assertThat(FolderDamage.contents(rig.backup)).isEqualTo(before);
    }
    assertThat(stop).isGreaterThan(5);
    assertThat(rig.restoredRows()).isEqualTo(rig.rows());
  }

  @Test
  void whatAKilledBackupLeftIsIgnoredAndThenDeleted() throws IOException {
    rig.backUp();
    List<List<Object>> earlier = rig.rows();
    List<Path> leftovers = List.of(
        Files.writeString(rig.backup.resolve("000000007.pack"), "half a piece"),
        Files.writeString(rig.backup.resolve("bennu.backup.new"), "half a manifest"));
    Files.writeString(rig.backup.resolve("000000002.pack"), "the next pack's name");
    Path notes = Files.writeString(rig.backup.resolve("notes.txt"), "the user's");
    rig.write(0, 10);
    assertThat(rig.restoredRows()).isEqualTo(earlier);

    rig.backUp();
    assertThat(leftovers).noneMatch(Files::exists);
    assertThat(notes).exists();
    assertThat(rig.restoredRows()).isEqualTo(rig.rows());
  }

  @ParameterizedTest
  @ValueSource(strings = {"000000002.pack", "bennu.backup.new"})
  void aFullDiskLeavesTheEarlierBackup(String failing) throws IOException {
    FolderDamage.assumeFullDevice();
    rig.backUp();
    Map<Path, String> before = FolderDamage.contents(rig.backup);
    rig.write(0, 10);
    Runnable backUp = () -> Backup.run(
        rig.store,
        rig.backup,
        (done, all) -> FolderDamage.leaveNoRoomFor(rig.backup.resolve(failing)));
    assertThat(errorOf(backUp)).isEqualTo(SqlError.DISK_FULL);
    assertThat(rig.backup.resolve(failing)).doesNotExist();
    assertThat(FolderDamage.contents(rig.backup)).isEqualTo(before);
    rig.backUp();
    assertThat(rig.restoredRows()).isEqualTo(rig.rows());
  }

  @Test
  void aTargetThatHoldsSomethingElseIsLeftAlone() throws IOException {
    Path file = Files.writeString(Files.createDirectory(root.resolve("mine")).resolve("f"), "x");
    for (Path target : List.of(file, file.getParent(), rig.data)) {
      assertThatThrownBy(() -> Backup.run(rig.store, target, UNWATCHED))
          .hasMessageStartingWith(target + " is ");
    }
    assertThat(errorOf(() -> Backup.run(rig.store, file.resolve("below"), UNWATCHED)))
        .isEqualTo(SqlError.STORAGE_FAILURE);
    assertThat(FolderDamage.contents(file.getParent())).isEqualTo(Map.of(Path.of("f"), "78"));
    assertThat(rig.data.resolve("bennu.backup.lock")).doesNotExist();
  }

  @Test
  void anotherDatabaseCannotReplaceABackup() throws IOException {
    rig.backUp();
    Map<Path, String> before = FolderDamage.contents(rig.backup);
    try (BackupRig alike = new BackupRig(root.resolve("alike"), Sizes.DEFAULT);
        Engine empty = Engine.open(root.resolve("empty"))) {
      for (Store other : List.of(alike.store, empty.connect())) {
        assertThatThrownBy(() -> Backup.run(other, rig.backup, UNWATCHED))
            .hasMessageContaining("holds the backup of another database");
      }
    }
    assertThat(FolderDamage.contents(rig.backup)).isEqualTo(before);
  }

  @Test
  void aRestoredDatabaseGoesOnWithTheBackupOfItsOriginal() {
    long all = rig.backUp().allBytes();
    Path target = root.resolve("successor");
    Restore.run(rig.backup, target, UNWATCHED);
    // Both now make blobs with the same ids.
    rig.write(0, 10);
    rig.compact(Depth.MINOR);
    rig.backUp();
    try (Engine successor = Engine.open(target);
        Store store = successor.connect()) {
      assertThat(Backup.run(store, rig.backup, UNWATCHED).copiedBytes()).isLessThan(all / 10);
      store.define(new Ddl.DropTable(Fixtures.NAME, false), Commit.CLOCK);
      Backup.run(store, rig.backup, UNWATCHED);
    }
    boolean hasTable =
        rig.restored(copy -> copy.table(Fixtures.NAME, ReadView.UNBOUNDED).isPresent());
    assertThat(hasTable).isFalse();
  }

  @Test
  void aFolderServesOneBackupOrElseRestores() {
    rig.backUp();
    List<SqlError> errors = new ArrayList<>();
    Path target = root.resolve("target");
    try (Store other = rig.engine.connect()) {
      Runnable backUp = () -> Backup.run(other, rig.backup, UNWATCHED);
      Backup.run(rig.store, rig.backup, (done, all) -> {
        errors.add(errorOf(backUp));
        errors.add(errorOf(() -> Restore.run(rig.backup, target, UNWATCHED)));
        assertThat(errorOf(() -> Backup.run(other, root.resolve("other"), UNWATCHED)))
            .isNull();
      });
      Restore.run(rig.backup, target, (done, all) -> errors.add(errorOf(backUp)));
    }
    assertThat(errors).containsOnly(SqlError.DATABASE_IN_USE);
    assertThat(rig.restoredRows()).isEqualTo(rig.rows());
  }

  @Test
  void damageToTheBackupIsMendedByTheNext() throws IOException {
    rig.backUp();
    FolderDamage.flipBit(FolderDamage.files(rig.backup, ".pack").get(0), 20_000);
    assertThat(rig.backUp().mendedPieces()).isOne();
    assertThat(BackupCheck.run(rig.backup).problems()).isEmpty();

    Files.delete(FolderDamage.files(rig.backup, ".pack").get(0));
    assertThat(rig.backUp().mendedPieces()).isGreaterThan(1);
    assertThat(rig.restoredRows()).isEqualTo(rig.rows());
  }

  @ParameterizedTest
  @ValueSource(strings = {".pages", ".log"})
  void damageToTheDatabaseIsNotCopied(String ending) throws IOException {
    Path file = FolderDamage.files(rig.data, ending).get(0);
    FolderDamage.flipBit(file, 100);
    assertThat(errorOf(rig::backUp)).isEqualTo(SqlError.DAMAGED_DATA);
    assertThat(rig.backup).doesNotExist();
  }

  @Test
  void aBackupKeepsItsCopyOfWhatTheDatabaseHasSinceLost() throws IOException {
    List<List<Object>> rows = rig.rows();
    rig.backUp();
    FolderDamage.flipBit(FolderDamage.files(rig.data, ".pages").get(0), 100);
    rig.backUp();
    assertThat(rig.restoredRows()).isEqualTo(rows);
  }

  @Test
  void onlyTheOwnerCanReadABackupOrWhatIsRestored() throws IOException {
    assumeThat(root.getFileSystem().supportedFileAttributeViews()).contains("posix");
    rig.backUp();
    Restore.run(rig.backup, root.resolve("target"), UNWATCHED);
    List<Path> all = new ArrayList<>(FolderDamage.files(rig.backup, ""));
    Collections.addAll(all, rig.backup, root.resolve("target"));
    for (Path path : all) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
          .endsWith("------");
    }
  }

  @Test
  void aDatabaseInMemoryIsRefused() {
    try (Engine engine = Engine.inMemory()) {
      assertThat(errorOf(() -> Backup.run(engine.connect(), rig.backup, UNWATCHED)))
          .isEqualTo(SqlError.UNSUPPORTED);
    }
    assertThat(rig.backup).doesNotExist();
  }

  @Test
  void readsMustLieWithinTheOpenBackup() {
    assertThat(errorOfReading(List.of())).isEqualTo(SqlError.BAD_CURSOR_STATE);
    BackupContents contents = (BackupContents) rig.store.administer(new BackupRequest.Begin());
    int length = contents.pieces().get(0).length();
    for (Stretch outside : List.of(
        new Stretch(-1, 0, 1),
        new Stretch(contents.pieces().size(), 0, 1),
        new Stretch(0, -1, 1),
        new Stretch(0, 0, -1),
        new Stretch(0, 1, length),
        new Stretch(0, Integer.MAX_VALUE, Integer.MAX_VALUE))) {
      assertThat(errorOfReading(List.of(outside))).isEqualTo(SqlError.BAD_ARGUMENT);
    }
    Stretch whole = new Stretch(0, 0, length);
    assertThat(errorOfReading(Collections.nCopies(100_000, whole)))
        .isEqualTo(SqlError.LIMIT_EXCEEDED);
    assertThat(errorOfReading(List.of(whole))).isNull();
    rig.store.administer(new BackupRequest.End());
    assertThat(errorOfReading(List.of(whole))).isEqualTo(SqlError.BAD_CURSOR_STATE);
  }

  private SqlError errorOfReading(List<Stretch> stretches) {
    return errorOf(() -> rig.store.administer(new BackupRequest.Read(stretches)));
  }

  @Test
  void aSessionThatEndsReleasesItsBackup() {
    Store other = rig.engine.connect();
    other.administer(new BackupRequest.Begin());
    long pinned = rig.engine.parts().readers().oldestEpoch();
    rig.compact(Depth.MAJOR);
    assertThat(rig.engine.parts().readers().oldestEpoch()).isEqualTo(pinned);
    other.close();
    assertThat(rig.engine.parts().readers().oldestEpoch()).isGreaterThan(pinned);
  }
}
