package io.bennu.rpc;

import io.bennu.api.Store;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.io.RecordCodec;
import io.bennu.api.io.Shapes;
import io.bennu.rpc.proto.SessionProto.Look;
import io.bennu.rpc.proto.SessionProto.Reply;
import io.bennu.rpc.wire.Messages;
import java.util.List;

/** Answers a session's questions about the catalog. */
record CatalogRequests(Store store, Outbox outbox) {
  void answer(Look look) {
    switch (look.getKindCase()) {
      case TABLES ->
        send(
            Messages.SCHEMA,
            look.hasName()
                ? store
                    .table(Messages.decode(Messages.NAME, look.getName()), look.getTables())
                    .stream()
                    .toList()
                : store.tables(look.getTables(), search(look)));
      case LAST_NAMED -> {
        TableName name = Messages.decode(Messages.NAME, look.getName());
        send(
            Messages.SCHEMA, store.lastNamed(name, look.getLastNamed()).stream().toList());
      }
      case OBJECTS -> {
        CatalogObject.Kind kind = Messages.named(CatalogObject.Kind.class, look.getObjects());
        send(
            Messages.OBJECT,
            look.hasName()
                ? store.object(kind, Messages.decode(Messages.NAME, look.getName())).stream()
                    .toList()
                : store.objects(kind, search(look)));
      }
      case TENANT_OBJECTS ->
        send(
            Messages.OBJECT,
            store.tenantObjects(Messages.named(CatalogObject.Kind.class, look.getTenantObjects())));
      case INDEXES -> send(Messages.INDEX, store.indexes(look.getIndexes()));
      case STATISTICS -> send(Messages.STATISTICS, List.of(store.statistics(look.getStatistics())));
      case KIND_NOT_SET -> throw Shapes.unknown("request");
    }
  }

  private static NameSearch search(Look look) {
    return Messages.decode(Messages.SEARCH, look.getSearch());
  }

  private <T> void send(RecordCodec<T> codec, List<T> found) {
    codec.writeList(found, outbox.start(0));
    outbox.finish(Reply.getDefaultInstance());
  }
}
