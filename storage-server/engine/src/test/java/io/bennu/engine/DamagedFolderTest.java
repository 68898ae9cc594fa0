package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Store;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.compaction.Depth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Whatever happens to one file, each answer is right or is an error that names the file, and all is
 * well once the file is put back.
 */
@ExtendWith(QuietLog.class)
class DamagedFolderTest {
  private enum Harm {
    FLIPPED,
    ZEROED,
    CUT,
    MISSING
  }

  private static final List<Harm> HARMS = List.of(Harm.values());

  private final Map<String, Integer> outcomes = new TreeMap<>();
  private final Random random = new Random(Long.getLong("bennu.seed", 1));

  @TempDir
  Path parent;

  private Path sound;
  private FaultRig rig;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oneHarmToEachFile(boolean killed) throws IOException {
    create(killed);
    for (Path file : files()) {
      harmAndRead(file, HARMS.get(random.nextInt(HARMS.size())));
    }
    assertThat(outcomes).containsKeys("pages refused", "commits refused", "entries refused");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void manyHarmsToEachFile(boolean killed) throws IOException {
    create(killed);
    for (Path file : files()) {
      harmAndRead(file, Harm.MISSING);
      for (int i = 0; i < (file.toString().matches(".*(sst|MANIFEST.*|log)") ? 90 : 15); i++) {
        harmAndRead(file, HARMS.get(i % 3));
      }
    }
    System.out.println(outcomes);
  }

  /** Each opening moves RocksDB's log to a file of another kind. */
  private void create(boolean killed) {
    sound = parent.resolve("sound");
    rig = new FaultRig(sound, 1);
    rig.open();
    rig.createTables();
    for (int round = 0; round < 2; round++) {
      rig.close();
      rig.open();
      rig.subjects().forEach(subject -> rig.change(subject, 1));
      rig.compact(Depth.MINOR);
    }
    for (int i = 0; i < 8; i++) {
      rig.commit(3);
    }
    if (killed) {
      rig.engine().compactor().sweep();
      rig.kill();
    }
    rig.close();
  }

  private List<Path> files() throws IOException {
    return Folders.list(sound).stream().skip(1).map(sound::relativize).toList();
  }

  private void harmAndRead(Path name, Harm harm) throws IOException {
    Path folder = parent.resolve("harmed");
    Path file = folder.resolve(name);
    Folders.copy(sound, folder);
    int at = harm(file, harm);
    try {
      BennuException refusal = refusal(folder);
      outcomes.merge(name.getName(0) + (refusal == null ? " read" : " refused"), 1, Integer::sum);
      if (refusal != null) {
        // A changed digit makes it the marker of another format.
        assertThat(refusal.error())
            .isIn(
                SqlError.DAMAGED_DATA,
                name.endsWith("bennu.format") ? SqlError.STORAGE_FAILURE : null);
        assertThat(refusal.getMessage()).contains(mention(name, harm));
        if (Files.exists(file)) {
          Folders.delete(file);
        }
        Folders.copy(sound.resolve(name), file);
        assertThat(refusal(folder)).as("once it is put back").isNull();
      }
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(name + " " + harm + " at " + at + ": " + e, e);
    }
    Folders.delete(folder);
  }

  /** Nothing lists RocksDB's logs, so a missing one has no name. */
  private static String mention(Path name, Harm harm) {
    if (name.endsWith("bennu.format")) {
      return "format";
    }
    return harm == Harm.MISSING && name.toString().matches("entries.*log")
        ? ".log file is missing"
        : name.getFileName().toString();
  }

  private int harm(Path file, Harm harm) throws IOException {
    if (harm == Harm.MISSING || Files.isDirectory(file) || Files.size(file) == 0) {
      Folders.delete(file);
      return 0;
    }
    byte[] bytes = Files.readAllBytes(file);
    int at = random.nextInt(bytes.length);
    switch (harm) {
      case FLIPPED -> bytes[at] ^= (byte) (1 << random.nextInt(8));
      case ZEROED -> Arrays.fill(bytes, at, Math.min(bytes.length, at + 512), (byte) 0);
      default -> bytes = Arrays.copyOf(bytes, at);
    }
    Files.write(file, bytes);
    return at;
  }

  /** Null if all that can be read is as in the model. */
  private BennuException refusal(Path folder) {
    try (Engine engine = Engine.open(folder, rig.resources);
        Store store = engine.connect()) {
      rig.subjects().forEach(subject -> subject.settle(store, false, random));
      FaultRig.checkFeed(store);
      return null;
    } catch (BennuException e) {
      return e;
    }
  }
}
