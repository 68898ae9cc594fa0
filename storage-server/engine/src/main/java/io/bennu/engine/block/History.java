package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The versions of a group's rows that are not simple. They lie in blobs of their own, which no read
 * of the present opens, so however many there are, they do not make the group hold fewer rows.
 *
 * @param parts ascending by row; each has all that its rows keep outside archives
 * @param archivesByRow newest first
 * @param layers the same history by column, ascending by row
 */
public record History(
    List<Part> parts, Map<Integer, List<Archive>> archivesByRow, List<Layers> layers) {
  /** The versions of the rows from {@code firstRow} up to the next part's. */
  record Part(int firstRow, int bytes, Blob blob) {}

  static History read(ByteReader in, BlobStore blobs) {
    return new History(
        in.getList(part -> new Part(part.getCount(), part.getCount(), blobs.open(part))),
        in
            .getList(row ->
                Map.entry(row.getCount(), row.getList(archive -> Archive.read(archive, blobs))))
            .stream()
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)),
        in.getList(blob -> new Layers(blobs.open(blob))));
  }

  void write(ByteWriter out) {
    out.putCount(parts.size());
    for (Part part : parts) {
      out.putCount(part.firstRow);
      out.putCount(part.bytes);
      part.blob.writeReference(out);
    }
    out.putCount(archivesByRow.size());
    archivesByRow.forEach((row, archives) -> {
      out.putCount(row);
      out.putCount(archives.size());
      archives.forEach(archive -> archive.write(out));
    });
    out.putCount(layers.size());
    layers.forEach(some -> some.blob().writeReference(out));
  }

  public int archiveCount() {
    return archivesByRow.values().stream().mapToInt(List::size).sum();
  }

  /** Without the archives and the layers. */
  long byteSize() {
    long bytes = 0;
    for (Part part : parts) {
      bytes += part.bytes;
    }
    return bytes;
  }

  Stream<Blob> blobs() {
    return Stream.concat(
        Stream.concat(parts.stream().map(Part::blob), layers.stream().map(Layers::blob)),
        archivesByRow.values().stream().flatMap(List::stream).map(Archive::blob));
  }

  /** @param once whether the part will not be wanted again, and so is not to be cached */
  ChangeList of(int row, boolean once) {
    for (int index = parts.size() - 1; index >= 0; index--) {
      if (parts.get(index).firstRow <= row) {
        Blob blob = parts.get(index).blob;
        return once ? blob.decode(0, ChangeList::fromBytes) : blob.get(0, ChangeList::fromBytes);
      }
    }
    return ChangeList.EMPTY;
  }

  List<Archive> archives(int row) {
    return archivesByRow.isEmpty() ? List.of() : archivesByRow.getOrDefault(row, List.of());
  }

  /** Takes rows in order, and writes each part as soon as it is full. */
  static final class Builder {
    private final BlobStore blobs;
    private final int partBytes;
    private final ByteWriter out = new ByteWriter(1024);
    private List<Part> parts = new ArrayList<>();
    private Map<Integer, List<Archive>> archives = new TreeMap<>();
    private int firstRow;

    Builder(BlobStore blobs, int partBytes) {
      this.blobs = blobs;
      this.partBytes = partBytes;
    }

    void add(int row, List<Version> oldestFirst, List<Archive> ofRow) {
      firstRow = out.size() == 0 ? row : firstRow;
      for (Version version : oldestFirst) {
        ChangeList.put(row, version, out);
      }
      if (!ofRow.isEmpty()) {
        archives.put(row, List.copyOf(ofRow));
      }
      if (out.size() >= partBytes) {
        endPart();
      }
    }

    private void endPart() {
      if (out.size() > 0) {
        parts.add(new Part(firstRow, out.size(), blobs.create(List.of(out.toArray()))));
        out.truncate(0);
      }
    }

    /** Starts anew afterwards. */
    History build(List<Layers> layers) {
      endPart();
      History history = new History(parts, archives, layers);
      parts = new ArrayList<>();
      archives = new TreeMap<>();
      return history;
    }
  }
}
