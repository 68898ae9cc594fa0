package io.bennu.engine.monitor;

import io.bennu.api.catalog.Column;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What each family of a table takes. It reads the directory of each group, and no values. */
final class FamilySizes {
  /** In bytes: of the runs, and of what has not been written to them yet. */
  record Size(long disk, long memory) {
    static final Size NONE = new Size(0, 0);

    Size plus(Size other) {
      return new Size(disk + other.disk, memory + other.memory);
    }
  }

  private final Table table;
  private final Map<String, Size> declared = new HashMap<>();
  private final Size all;

  private FamilySizes(Table table, Size all) {
    this.table = table;
    this.all = all;
  }

  static FamilySizes of(Table table, Runnable checkCancelled) {
    List<Tablet> tablets = table.tablets().list();
    FamilySizes sizes = new FamilySizes(table, whole(tablets));
    for (Tablet tablet : tablets) {
      tablet.delta().newRows().forEachColumnSize((id, bytes) -> sizes.add(id, new Size(0, bytes)));
      for (Run run : tablet.runs()) {
        run.groups().forEach(group -> {
          checkCancelled.run();
          group.forEachColumnSize((id, bytes) -> sizes.add(id, new Size(bytes, 0)));
        });
      }
    }
    return sizes;
  }

  static Size whole(Table table) {
    return whole(table.tablets().list());
  }

  private static Size whole(List<Tablet> tablets) {
    return new Size(
        tablets.stream().flatMap(Tablet::blobs).mapToLong(Blob::length).sum(),
        tablets.stream().mapToLong(tablet -> tablet.delta().byteSize()).sum());
  }

  private void add(int columnId, Size size) {
    Column column = columnId < 0 ? null : table.definition().findColumn(columnId);
    if (column != null && !column.isKey()) {
      declared.merge(column.family(), size, Size::plus);
    }
  }

  /** The newest stored values of its columns, and all versions of its dynamic cells. */
  Size of(String family) {
    Table companion = table.companion(family);
    Size own = declared.getOrDefault(family, Size.NONE);
    return companion == null ? own : own.plus(whole(companion));
  }

  /** What is kept by row: keys, timestamps, older versions, and changes not yet folded in. */
  Size shared() {
    Size families = table.definition().current().families().stream()
        .map(family -> declared.getOrDefault(family, Size.NONE))
        .reduce(Size.NONE, Size::plus);
    return new Size(all.disk - families.disk, Math.max(0, all.memory - families.memory));
  }
}
