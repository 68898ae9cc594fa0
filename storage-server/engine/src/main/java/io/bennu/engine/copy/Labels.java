package io.bennu.engine.copy;

import io.bennu.api.access.Principal;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Index;
import io.bennu.api.type.TemporalText;
import io.bennu.engine.catalog.CatalogImage;
import io.bennu.engine.catalog.Definition;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** How a copy names what it holds to its user. */
final class Labels {
  private Labels() {}

  static String kind(CatalogObject object) {
    return object instanceof ChangeCapture
        ? "CDC object"
        : object.kind().name().toLowerCase(Locale.ROOT);
  }

  static String kind(Principal principal) {
    return principal.account() == null ? "role" : "user";
  }

  static String of(CatalogObject object) {
    return kind(object) + " " + object.name()
        + (object.tenant().isEmpty() ? "" : " of tenant " + object.tenant());
  }

  /** Of each table, by its id. */
  static Map<Long, String> ofTables(CatalogImage image) {
    Map<Long, String> labels = new HashMap<>();
    image.objects().stream()
        .filter(Index.class::isInstance)
        .forEach(index -> labels.put(index.id(), of(index)));
    for (CatalogImage.Stored table : image.tables()) {
      Definition.Owner owner = table.versions().get(0).owner();
      Definition.Drop drop = table.drop();
      if (owner != null) {
        labels.put(table.id(), labels.get(owner.tableId()) + ", cells of family " + owner.family());
      } else if (table.isNamed()) {
        String end = drop == null
            ? ""
            : " until " + TemporalText.format(Instant.ofEpochMilli(drop.timestamp())) + " UTC";
        labels.put(table.id(), table.schema().name() + end);
      }
    }
    return labels;
  }

  /** A word for each thing that a user would count. */
  static List<String> kinds(CatalogImage image) {
    return Stream.of(
            image.tables().stream()
                .filter(table -> table.isNamed() && table.drop() == null)
                .map(table -> "table"),
            image.objects().stream()
                .sorted(Comparator.comparing(CatalogObject::kind))
                .map(Labels::kind),
            image.principals().stream().filter(each -> !each.isPublic()).map(Labels::kind))
        .flatMap(kinds -> kinds)
        .toList();
  }
}
