package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.Part;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * A blob of {@link Layer}s: the history of some of a group's rows, by column, for scans of the
 * past. Where no layer has a value for a moment, the stored one is right. The column
 * {@link VersionFinder#MARKER} is 1 while the row exists and 0 while it does not.
 */
public record Layers(Blob blob) {
  static final int DIRECTORY = 0;

  /**
   * The first part.
   *
   * @param leftOut rows whose past only their versions tell
   * @param lastSimple no simple row, up to the last row here, is dated after this
   */
  record Directory(BitSet leftOut, long lastSimple, Map<Integer, OfColumn> byColumnId)
      implements Part {
    static Directory fromBytes(byte[] bytes) {
      ByteReader in = new ByteReader(bytes);
      Directory directory =
          new Directory(BitSet.valueOf(in.getBytes()), in.getLong(), new HashMap<>());
      for (int left = in.getCount(); left > 0; left--) {
        directory.byColumnId.put(
            in.getCount() + VersionFinder.MARKER, new OfColumn(in.getList(Layer.Summary::read)));
      }
      return directory;
    }

    byte[] toBytes() {
      ByteWriter out = new ByteWriter(256);
      out.putBytes(leftOut.toByteArray());
      out.putLong(lastSimple);
      out.putCount(byColumnId.size());
      byColumnId.forEach((id, column) -> {
        out.putCount(id - VersionFinder.MARKER);
        out.putCount(column.layers.size());
        column.layers.forEach(layer -> layer.write(out));
      });
      return out.toArray();
    }

    /** Those of a column's layers that may have a value for the timestamp. */
    List<Layer.Summary> at(int columnId, long timestamp) {
      OfColumn column = byColumnId.get(columnId);
      return column == null ? List.of() : column.at(timestamp);
    }

    @Override
    public long byteSize() {
      return 512
          + byColumnId.values().stream()
              .mapToLong(of -> 96 + 160L * of.layers.size())
              .sum();
    }
  }

  /** One column's layers. Their times lie in an array too, as every scan looks at all of them. */
  static final class OfColumn {
    private final List<Layer.Summary> layers;
    private final long[] spans;

    OfColumn(List<Layer.Summary> layers) {
      this.layers = layers;
      this.spans = layers.stream()
          .flatMapToLong(layer -> LongStream.of(layer.any().from(), layer.any().to()))
          .toArray();
    }

    private List<Layer.Summary> at(long timestamp) {
      List<Layer.Summary> found = new ArrayList<>();
      for (int at = 0; at < spans.length; at += 2) {
        if (spans[at] <= timestamp && timestamp < spans[at + 1]) {
          found.add(layers.get(at / 2));
        }
      }
      return found;
    }
  }

  Directory directory() {
    return blob.get(DIRECTORY, Directory::fromBytes);
  }

  Layer open(Layer.Summary layer) {
    return blob.get(layer.part(), Layer::new);
  }
}
