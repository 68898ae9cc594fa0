package io.bennu.engine.disk;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Which file each name leads to: as a process sees it, and as the disk holds it. */
final class ShadowNames {
  /** A creation has no old name, and a deletion no new one. */
  private record Change(Path from, Path to, ShadowFile file) {
    boolean isIn(Path folder) {
      return (from == null ? to : from).getParent().equals(folder);
    }

    void applyTo(Map<Path, ShadowFile> names) {
      if (from != null) {
        names.remove(from, file);
      }
      if (to != null) {
        names.values().remove(file);
        names.put(to, file);
      }
    }
  }

  private final Map<Path, ShadowFile> seen = new TreeMap<>();
  private final Map<Path, ShadowFile> durable = new TreeMap<>();
  private final List<Change> unforced = new ArrayList<>();

  ShadowFile open(Path path) {
    if (!seen.containsKey(path)) {
      add(new Change(null, path, new ShadowFile()));
    }
    return seen.get(path);
  }

  /** To null, it deletes. */
  void move(Path from, Path to) {
    if (seen.containsKey(from)) {
      add(new Change(from, to, seen.get(from)));
    }
  }

  private void add(Change change) {
    change.applyTo(seen);
    unforced.add(change);
  }

  void force(Path folder) {
    unforced.stream().filter(change -> change.isIn(folder)).forEach(each -> each.applyTo(durable));
    unforced.removeIf(change -> change.isIn(folder));
  }

  Map<Path, ShadowFile> seen() {
    return seen;
  }

  void losePower(Random random) {
    Survivors.of(unforced, random).forEach(change -> change.applyTo(durable));
    unforced.clear();
    seen.clear();
    seen.putAll(durable);
  }
}
