package io.bennu.conformance.fuzz;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.disk.EntryKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Schemas, objects, accounts, counters and the manifests of tablets and journals. An input is the
 * number of one of the sample's entries, and a new value for it. The database must either refuse to
 * open as damaged, or open; its queries must then end, and within their memory.
 */
final class CatalogTarget implements FuzzTarget {
  private final List<byte[]> keys = new ArrayList<>();

  CatalogTarget() {
    for (EntryKind kind : EntryKind.values()) {
      if (kind != EntryKind.PART) {
        Sample.IMAGE.entries().forEach(kind.prefix(), (key, value) -> keys.add(key));
      }
    }
  }

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    keys.forEach(
        key -> seeds.add(Requests.numbered(seeds.size(), Sample.IMAGE.entries().get(key))));
    return seeds;
  }

  @Override
  public boolean accepts(byte[] input) {
    if (input.length == 0) {
      return false;
    }
    byte[] key = keys.get(Byte.toUnsignedInt(input[0]) % keys.size());
    try (Trial trial =
        new Trial(Sample.IMAGE.with(key, Arrays.copyOfRange(input, 1, input.length)))) {
      return trial.isReadable();
    } catch (BennuException notOpened) {
      // A name that this build does not know may be a later release's.
      if (notOpened.error() != SqlError.UNSUPPORTED) {
        Trial.assertDamage(notOpened);
      }
      return false;
    }
  }
}
