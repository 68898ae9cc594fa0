package io.bennu.engine.copy;

import io.bennu.api.Lists;
import io.bennu.api.access.Grant;
import io.bennu.api.access.Holding;
import io.bennu.api.access.Principal;
import io.bennu.api.access.Securable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.JavaFunction;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.Schema;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.ddl.Belongings;
import io.bennu.api.ddl.ColumnClaim;
import io.bennu.engine.catalog.CatalogImage;
import io.bennu.engine.catalog.Definition;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** Gives every table, object, counter and principal of an image another id. Columns keep theirs. */
final class Renumbering {
  private final LongUnaryOperator mapping;

  private Renumbering(LongUnaryOperator mapping) {
    this.mapping = mapping;
  }

  /** Every id that an image holds, ascending. */
  private static long[] idsOf(CatalogImage image) {
    LongStream.Builder ids = LongStream.builder();
    new Renumbering(id -> {
          ids.add(id);
          return id;
        })
        .image(image);
    return ids.build().distinct().sorted().toArray();
  }

  /**
   * The ids keep their order, which tells what was made first.
   *
   * @param reserve takes so many ids in a row, and returns the first
   */
  static CatalogImage of(CatalogImage image, LongUnaryOperator reserve) {
    long[] ids = idsOf(image);
    long first = reserve.applyAsLong(ids.length);
    return new Renumbering(id -> first + Arrays.binarySearch(ids, id)).image(image);
  }

  /** 0 stands for none, and for PUBLIC. */
  private long id(long old) {
    return old == 0 ? 0 : mapping.applyAsLong(old);
  }

  private CatalogImage image(CatalogImage image) {
    return new CatalogImage(
        image.commit(),
        image.millis(),
        Lists.map(image.tables(), this::table),
        Lists.map(image.objects(), this::object),
        Lists.map(image.claims(), this::claim),
        Lists.map(image.counts(), count -> new CatalogImage.Count(id(count.id()), count.drawn())),
        image.formerNames(),
        Lists.map(image.principals(), this::principal),
        Lists.map(image.holdings(), this::holding));
  }

  private CatalogImage.Stored table(CatalogImage.Stored table) {
    Definition.Drop drop = table.drop();
    if (drop != null && drop.belongings() != null) {
      Belongings belongings = new Belongings(
          Lists.map(drop.belongings().objects(), this::object),
          Lists.map(drop.belongings().claims(), this::claim));
      drop = new Definition.Drop(drop.timestamp(), drop.commit(), drop.purged(), belongings);
    }
    return new CatalogImage.Stored(
        Lists.map(table.versions(), this::version), drop, table.splits(), table.horizon());
  }

  private Definition.Version version(Definition.Version version) {
    Definition.Owner owner = version.owner();
    return new Definition.Version(
        schema(version.schema()),
        version.commit(),
        version.storage(),
        owner == null ? null : new Definition.Owner(id(owner.tableId()), owner.family()),
        id(version.replaces()),
        version.ends());
  }

  private TableSchema schema(TableSchema schema) {
    SchemaBuilder next =
        new SchemaBuilder(schema).id(id(schema.id())).originId(id(schema.originId()));
    for (Column column : schema.columns()) {
      if (column.generator() instanceof Generator.Identity identity) {
        next.put(column.withGenerator(new Generator.Identity(
            id(identity.sequenceId()), identity.options(), identity.always())));
      }
    }
    return next.build();
  }

  private CatalogObject object(CatalogObject object) {
    long id = id(object.id());
    int version = object.version();
    String tenant = object.tenant();
    TableName name = object.name();
    if (object instanceof Sequence sequence) {
      return new Sequence(id, version, tenant, name, sequence.options(), sequence.next());
    } else if (object instanceof TableView view) {
      return new TableView(
          id,
          version,
          tenant,
          name,
          id(view.tableId()),
          id(view.parentId()),
          view.parent(),
          view.columns(),
          view.droppedColumnIds(),
          view.filter(),
          view.fixed(),
          view.writable());
    } else if (object instanceof QueryView view) {
      List<QueryView.Dependency> used = Lists.map(
          view.dependencies(), each -> new QueryView.Dependency(id(each.id()), each.columnIds()));
      return new QueryView(
          id, version, tenant, name, view.sql(), view.defaultSchema(), view.columnNames(), used);
    } else if (object instanceof ChangeCapture capture) {
      return new ChangeCapture(
          id,
          version,
          tenant,
          name,
          id(capture.parentId()),
          capture.parent(),
          capture.scopes(),
          capture.since());
    } else if (object instanceof JavaFunction function) {
      return new JavaFunction(
          id,
          version,
          tenant,
          name,
          function.parameters(),
          function.returns(),
          function.className(),
          function.methodName());
    } else if (object instanceof Index index) {
      return new Index(
          tenant,
          id(index.tableId()),
          id(index.viewId()),
          schema(index.storage()),
          index.expressions(),
          index.firstPart(),
          index.partCount(),
          index.filter(),
          index.unique(),
          index.type(),
          index.state());
    }
    return new Schema(id, version, tenant, ((Schema) object).name());
  }

  private ColumnClaim claim(ColumnClaim claim) {
    return new ColumnClaim(id(claim.id()), id(claim.tableId()), claim.rows(), claim.columnIds());
  }

  private Principal principal(Principal principal) {
    return new Principal(
        id(principal.id()),
        principal.name(),
        principal.account(),
        Lists.map(principal.roleIds(), this::id));
  }

  private Holding holding(Holding held) {
    return new Holding(id(held.holderId()), id(held.id()), Lists.map(held.grants(), this::grant));
  }

  private Grant grant(Grant grant) {
    Securable on = grant.on();
    return new Grant(grant.privilege(), new Securable(on.kind(), id(on.id()), on.name()));
  }
}
