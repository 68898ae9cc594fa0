package io.bennu.engine;

import static io.bennu.engine.BackupRig.UNWATCHED;
import static io.bennu.engine.Fixtures.errorOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.backup.BackupCheck;
import io.bennu.engine.backup.Restore;
import io.bennu.engine.backup.Watcher;
import io.bennu.engine.blob.Seal;
import io.bennu.engine.compaction.Depth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A restore gives the whole database, or else an error and nothing that opens as a part of it. */
class RestoreTest {
  @TempDir
  Path root;

  private BackupRig rig;
  private Path target;
  private Path manifest;

  @BeforeEach
  void backUp() {
    rig = new BackupRig(root, Fixtures.tiny(1 << 10));
    rig.write(0, 20);
    rig.compact(Depth.MINOR);
    rig.backUp();
    rig.write(15, 25);
    rig.backUp();
    target = root.resolve("target");
    manifest = rig.backup.resolve("bennu.backup");
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private void restore() {
    Restore.run(rig.backup, target, UNWATCHED);
  }

  private void assertRestores() {
    restore();
    try (Engine copy = Engine.open(target)) {
      assertThat(BackupRig.rowsOf(copy.connect(), Fixtures.NAME)).isEqualTo(rig.rows());
    }
  }

  private void assertRefusedFor(String damage) throws IOException {
    assertThat(BackupCheck.run(rig.backup).problems())
        .singleElement()
        .asString()
        .contains(damage);
    assertThatThrownBy(this::restore).hasMessageContaining(damage);
    assertTargetIsEmpty();
  }

  private void assertTargetIsEmpty() {
    assertThat(target.toFile().list()).containsExactly("bennu.lock");
  }

  @Test
  void aDamagedPackIsNamed() throws IOException {
    Map<Path, String> before = FolderDamage.contents(rig.backup);
    List<Path> packs = FolderDamage.files(rig.backup, ".pack");
    assertThat(packs).hasSize(2);
    for (Path pack : packs) {
      byte[] whole = Files.readAllBytes(pack);
      FolderDamage.flipBit(pack, whole.length - 1);
      assertRefusedFor(pack + " is damaged");
      FolderDamage.cut(pack, whole.length - 1);
      assertRefusedFor(pack + " is cut short");
      Files.delete(pack);
      assertRefusedFor(pack + " is missing");
      Files.write(pack, whole);
    }
    assertRestores();
    assertThat(FolderDamage.contents(rig.backup)).isEqualTo(before);
  }

  @Test
  void everyByteOfTheManifestIsVerified() throws IOException {
    for (long at = 0; at < Files.size(manifest); at++) {
      FolderDamage.flipBit(manifest, at);
      assertThat(errorOf(this::restore)).isEqualTo(SqlError.DAMAGED_DATA);
      FolderDamage.flipBit(manifest, at);
    }
    FolderDamage.cut(manifest, 0);
    assertThatThrownBy(this::restore).hasMessageContaining(manifest + " fails its checksum");
    assertThat(errorOf(rig::backUp)).isEqualTo(SqlError.DAMAGED_DATA);
    Files.delete(manifest);
    assertThatThrownBy(this::restore).hasMessageContaining("holds no finished backup");
    assertThat(target).doesNotExist();
  }

  @Test
  void aLaterFormatIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(manifest);
    int header = "Bennu backup 1\n".length();
    // The backup's own number, and the disk format's after the starts of two records.
    for (int at : List.of(header - 2, header + 4)) {
      ByteWriter later = new ByteWriter(whole.length);
      later.put(whole, 0, whole.length - Seal.BYTES);
      later.array()[at] = (byte) (whole[at] + 2);
      Seal.append(later);
      Files.write(manifest, later.toArray());
      assertThat(errorOf(this::restore)).isEqualTo(SqlError.UNSUPPORTED);
    }
  }

  @Test
  void whatIsNoBackupIsRefused() {
    for (Path from : List.of(root.resolve("missing"), rig.data, manifest)) {
      assertThat(errorOf(() -> Restore.run(from, target, UNWATCHED)))
          .isEqualTo(SqlError.BAD_ARGUMENT);
    }
    assertThat(target).doesNotExist();
  }

  @Test
  void nothingIsOverwritten() throws IOException {
    assertRestores();
    Path file = Files.writeString(Files.createDirectory(root.resolve("mine")).resolve("f"), "x");
    for (Path taken : List.of(file, file.getParent(), target, rig.backup)) {
      Map<Path, String> before = FolderDamage.contents(taken);
      assertThat(errorOf(() -> Restore.run(rig.backup, taken, UNWATCHED)))
          .isEqualTo(SqlError.BAD_ARGUMENT);
      assertThat(FolderDamage.contents(taken)).isEqualTo(before);
    }
  }

  @Test
  void theRootOfAFileSystemCountsAsEmpty() throws IOException {
    Files.createDirectories(target.resolve("lost+found"));
    assertRestores();
  }

  @Test
  void aFullDiskLeavesTheTargetEmpty() throws IOException {
    FolderDamage.assumeFullDevice();
    Path segment = rig.data.relativize(
        FolderDamage.files(rig.data.resolve("commits"), ".log").get(0));
    Watcher filling = (done, all) -> FolderDamage.leaveNoRoomFor(target.resolve(segment));
    assertThatThrownBy(() -> Restore.run(rig.backup, target, filling))
        .hasMessageContaining(target + " has no room");
    assertTargetIsEmpty();
    assertRestores();
  }

  @Test
  void whatAKilledRestoreLeftDoesNotOpenAndCanBeRestoredInto() {
    List<Path> remains = new ArrayList<>();
    Path running = root.resolve("running");
    Restore.run(rig.backup, running, (done, all) -> {
      if (remains.isEmpty() || done == all) {
        remains.add(root.resolve("killed" + done));
        assertThatNoException()
            .isThrownBy(() -> Folders.copy(running, remains.get(remains.size() - 1)));
      }
    });
    assertThat(remains).hasSize(2);
    for (Path killed : remains) {
      assertThatThrownBy(() -> Engine.open(killed)).hasMessageContaining("did not finish");
      target = killed;
      assertRestores();
    }
  }

  @Test
  void aRestoreKeepsOthersOutOfItsTarget() throws IOException {
    Path second = root.resolve("second");
    Folders.copy(rig.backup, second);
    List<SqlError> errors = new ArrayList<>();
    Restore.run(rig.backup, target, (done, all) -> {
      errors.add(errorOf(() -> Restore.run(second, target, UNWATCHED)));
      errors.add(errorOf(() -> Engine.open(target)));
    });
    assertThat(errors).containsOnly(SqlError.DATABASE_IN_USE);
    try (Engine copy = Engine.open(target)) {
      assertThat(Checks.requireClean(copy).rows()).isEqualTo(25);
    }
  }
}
