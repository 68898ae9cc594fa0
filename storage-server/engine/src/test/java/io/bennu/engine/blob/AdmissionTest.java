package io.bennu.engine.blob;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.engine.disk.MemoryStore;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
  private static final int CACHE_BYTES = 1 << 20;
  private static final int PAGE_BYTES = 8 << 10;

  @ParameterizedTest
  @CsvSource({"2, false", "8, true"})
  void onlyAScanOfManyTimesTheCacheLeavesRoom(int times, boolean leavesRoom) {
    PartCache cache = new PartCache(CACHE_BYTES);
    BlobStore blobs = new BlobStore(new MemoryStore(), cache);
    int groups = times * CACHE_BYTES / PAGE_BYTES;
    Blob blob = blobs.create(List.of());
    Admission scan = Admission.ofScan();
    scan.plan(groups);
    int kept = 0;
    for (int group = 0; group < groups && cache.hasRoom(); group++) {
      scan.visit();
      scan.read(PAGE_BYTES);
      if (scan.admits(cache)) {
        cache.add(new PartCache.Slot(blob, kept++), PAGE_BYTES);
      }
    }
    assertThat(cache.hasRoom()).isEqualTo(leavesRoom);
    assertThat(cache.isHalfEmpty()).isFalse();
  }
}
