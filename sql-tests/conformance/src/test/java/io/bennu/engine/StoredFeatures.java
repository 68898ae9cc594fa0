package io.bennu.engine;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.io.RecordCodec;
import io.bennu.api.type.TypeKind;
import io.bennu.engine.block.Group;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.stripe.StoredForms;
import io.bennu.engine.tablet.Tablet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Names each kind of thing that a database can have on its disk, and those that one has. */
public final class StoredFeatures {
  private static final Map<String, Predicate<Tablet>> OF_TABLETS = Map.of(
      "several tablets", tablet -> !tablet.range().end().isMax(),
      "several runs", tablet -> tablet.runs().size() > 1,
      "several groups", tablet -> tablet.runs().stream().anyMatch(run -> run.groupCount() > 1),
      "deleted rows", tablet -> tablet.runs().stream().anyMatch(run -> run.deletedRows() > 0),
      "horizon", tablet -> tablet.horizon() > 0,
      "rows in the log", tablet -> tablet.delta().newRows().rowCount() > 0);

  private static final Map<String, Predicate<Group>> OF_GROUPS = Map.of(
      "patch", group -> group.patchCount() > 0,
      "history", group -> group.summary().historyBytes() > 0,
      "layers", group -> !group.layers().isEmpty(),
      "archive", group -> group.summary().history().archiveCount() > 0);

  private static final Set<EntryKind> ONLY_IN_A_CLUSTER = Set.of(EntryKind.BUSY, EntryKind.EARLY);

  private StoredFeatures() {}

  public static List<String> missingFrom(List<String> features) {
    return all().stream().filter(feature -> !features.contains(feature)).toList();
  }

  private static List<String> all() {
    return sorted(Stream.of(
        Stream.of(EntryKind.values())
            .filter(kind -> !ONLY_IN_A_CLUSTER.contains(kind))
            .map(kind -> "entry " + kind),
        Stream.of(TypeKind.values()).map(kind -> "type " + kind),
        Stream.of(Index.Type.values()).map(type -> "index " + type),
        Stream.of(Index.State.values())
            .filter(state -> state != Index.State.BUILDING)
            .map(state -> "index " + state),
        Stream.of(CatalogObject.class.getPermittedSubclasses()).map(StoredFeatures::object),
        StoredForms.all(),
        OF_TABLETS.keySet().stream(),
        OF_GROUPS.keySet().stream()));
  }

  public static List<String> in(TinyEngine tiny) {
    EngineParts engine = ((Engine) tiny.database()).parts();
    RecordCodec<CatalogObject> objects = RecordCodec.of(CatalogObject.class);
    return sorted(Stream.of(
        Stream.of(EntryKind.values())
            .filter(kind -> !engine.entries().snapshot(Set.of(kind)).isEmpty())
            .map(kind -> "entry " + kind),
        engine.entries().snapshot(Set.of(EntryKind.OBJECT)).values().stream()
            .map(bytes -> object(objects.fromBytes(bytes).getClass())),
        engine.catalog().all().stream().flatMap(StoredFeatures::in)));
  }

  private static Stream<String> in(Table table) {
    List<Tablet> tablets = table.tablets().list();
    List<Group> groups = tablets.stream()
        .flatMap(tablet -> tablet.runs().stream())
        .flatMap(run -> run.groups().stream())
        .toList();
    return Stream.of(
            table.definition().current().columns().stream()
                .map(column -> "type " + column.type().kind()),
            table
                .allIndexes()
                .flatMap(index -> Stream.of("index " + index.type(), "index " + index.state())),
            groups.stream()
                .flatMap(group -> StoredForms.in(group.blobs().findFirst().orElseThrow())),
            found(OF_TABLETS, tablets),
            found(OF_GROUPS, groups))
        .flatMap(Function.identity());
  }

  private static <T> Stream<String> found(Map<String, Predicate<T>> tests, List<T> things) {
    return tests.keySet().stream().filter(name -> things.stream().anyMatch(tests.get(name)));
  }

  private static String object(Class<?> kind) {
    return "object " + kind.getSimpleName();
  }

  private static List<String> sorted(Stream<Stream<String>> names) {
    return names.flatMap(Function.identity()).distinct().sorted().toList();
  }
}
