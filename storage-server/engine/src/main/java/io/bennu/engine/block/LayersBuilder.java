package io.bennu.engine.block;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes the rows of one group after another, in order, and writes their {@link Layers}. */
final class LayersBuilder {
  /** It writes a blob once it holds the bytes of this many full layers, to bound its memory. */
  private static final long LAYERS_HELD = 32;

  /** A row with a longer value is left out: a second copy would cost more than it saves. */
  private static final int MAX_VALUE_BYTES = 1024;

  private final BlobStore blobs;
  private final PageWriter pages;
  private final int layerBytes;
  private final @Nullable Column[] columnsById;
  private final @Nullable ReplacedValues[] valuesById;
  private final List<ReplacedValues> setInRow = new ArrayList<>();
  private ReplacedValues markers = new ReplacedValues(null);
  private List<Layers> written = new ArrayList<>();
  private BitSet leftOut = new BitSet();
  private long lastSimple;
  private long heldBytes;
  private boolean holdsRows;

  LayersBuilder(List<Column> columns, int layerBytes, PageWriter pages, BlobStore blobs) {
    this.blobs = blobs;
    this.pages = pages;
    this.layerBytes = layerBytes;
    this.columnsById = new Column[columns.stream().mapToInt(Column::id).max().orElse(0) + 1];
    this.valuesById = new ReplacedValues[columnsById.length];
    columns.stream()
        .filter(column -> !column.isKey())
        .forEach(column -> columnsById[column.id()] = column);
  }

  void addSimple(long timestamp) {
    lastSimple = Math.max(lastSimple, timestamp);
  }

  /** {@code whole} says that applying these versions in order gives each state of the row. */
  void add(int row, List<Version> oldestFirst, boolean whole) {
    if (heldBytes >= LAYERS_HELD * layerBytes) {
      write();
    }
    holdsRows = true;
    if (!whole || !fitsLayers(oldestFirst)) {
      leftOut.set(row);
      return;
    }
    long born = oldestFirst.get(0).timestamp();
    setInRow.clear();
    markers.startRow(row, 0);
    for (Version version : oldestFirst) {
      long timestamp = version.timestamp();
      heldBytes += markers.mark(timestamp, !version.isDelete());
      if (version.isDelete()) {
        for (ReplacedValues values : setInRow) {
          heldBytes += values.clear(timestamp);
        }
      }
      for (int cell = 0, count = version.cellCount(); cell < count; cell++) {
        ReplacedValues values = valuesOf(version.columnId(cell), row, born);
        heldBytes += values == null ? 0 : values.set(version, cell);
      }
    }
  }

  private static boolean fitsLayers(List<Version> oldestFirst) {
    long last = 0;
    for (Version version : oldestFirst) {
      if (version.isErase() || version.timestamp() < last || hasLongValue(version)) {
        return false;
      }
      last = version.timestamp();
    }
    return true;
  }

  private static boolean hasLongValue(Version version) {
    byte[] data = version.data();
    int start = version.start();
    for (int cell = 0; version.byteSize() > MAX_VALUE_BYTES && cell < version.cellCount(); cell++) {
      if (Change.valueEnd(data, start, cell) - Change.valueStart(data, start, cell)
          > MAX_VALUE_BYTES) {
        return true;
      }
    }
    return false;
  }

  /** Null for a column that is not stored. */
  private @Nullable ReplacedValues valuesOf(int columnId, int row, long born) {
    if (columnId >= columnsById.length || columnsById[columnId] == null) {
      return null;
    } else if (valuesById[columnId] == null) {
      valuesById[columnId] = new ReplacedValues(columnsById[columnId]);
    }
    ReplacedValues values = requireNonNull(valuesById[columnId]);
    if (values.row() != row) {
      values.startRow(row, born);
      setInRow.add(values);
    }
    return values;
  }

  private void write() {
    List<byte[]> parts = new ArrayList<>(List.of(new byte[0]));
    Map<Integer, Layers.OfColumn> byColumnId = new HashMap<>();
    for (int id = VersionFinder.MARKER; id < valuesById.length; id++) {
      ReplacedValues values = id == VersionFinder.MARKER ? markers : valuesById[id];
      if (values != null && !values.isEmpty()) {
        byColumnId.put(id, new Layers.OfColumn(values.writeLayers(layerBytes, pages, parts)));
      }
    }
    Layers.Directory directory = new Layers.Directory(leftOut, lastSimple, byColumnId);
    parts.set(Layers.DIRECTORY, directory.toBytes());
    Blob blob = blobs.create(parts);
    if (blobs.cache().isHalfEmpty()) {
      blob.cache(Layers.DIRECTORY, directory);
      for (int part = Layers.DIRECTORY + 1; part < parts.size(); part++) {
        blob.cache(part, new Layer(parts.get(part)));
      }
    }
    written.add(new Layers(blob));
    Arrays.fill(valuesById, null);
    markers = new ReplacedValues(null);
    leftOut = new BitSet();
    heldBytes = 0;
    holdsRows = false;
  }

  /** None if every row is simple. Starts anew afterwards. */
  List<Layers> build() {
    if (holdsRows) {
      write();
    }
    List<Layers> all = written;
    written = new ArrayList<>();
    lastSimple = 0;
    return all;
  }
}
