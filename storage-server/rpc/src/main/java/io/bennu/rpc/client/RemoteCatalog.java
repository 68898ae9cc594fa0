package io.bennu.rpc.client;

import io.bennu.api.Store;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.io.RecordCodec;
import io.bennu.rpc.proto.SessionProto;
import io.bennu.rpc.proto.SessionProto.Look;
import io.bennu.rpc.proto.SessionProto.Request;
import io.bennu.rpc.wire.Messages;
import java.util.List;
import java.util.Optional;

/** The part of a {@link RemoteStore} that asks about tables, other objects and sequences. */
abstract class RemoteCatalog implements Store {
  final Conversation conversation;

  RemoteCatalog(Conversation conversation) {
    this.conversation = conversation;
  }

  @Override
  public Optional<TableSchema> table(TableName name, long before) {
    return look(Messages.SCHEMA, named(name).setTables(before)).stream().findFirst();
  }

  @Override
  public Optional<TableSchema> lastNamed(TableName name, long before) {
    return look(Messages.SCHEMA, named(name).setLastNamed(before)).stream().findFirst();
  }

  @Override
  public List<TableSchema> tables(long before, NameSearch search) {
    return look(Messages.SCHEMA, matching(search).setTables(before));
  }

  @Override
  public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    return look(Messages.OBJECT, named(name).setObjects(kind.name())).stream().findFirst();
  }

  @Override
  public List<CatalogObject> objects(CatalogObject.Kind kind, NameSearch search) {
    return look(Messages.OBJECT, matching(search).setObjects(kind.name()));
  }

  @Override
  public List<CatalogObject> tenantObjects(CatalogObject.Kind kind) {
    return look(Messages.OBJECT, Look.newBuilder().setTenantObjects(kind.name()));
  }

  @Override
  public List<Index> indexes(long tableId) {
    return look(Messages.INDEX, Look.newBuilder().setIndexes(tableId));
  }

  @Override
  public TableStatistics statistics(long tableId) {
    return look(Messages.STATISTICS, Look.newBuilder().setStatistics(tableId)).get(0);
  }

  private static Look.Builder matching(NameSearch search) {
    return Look.newBuilder().setSearch(Messages.encode(Messages.SEARCH, search));
  }

  private static Look.Builder named(TableName name) {
    return Look.newBuilder().setName(Messages.encode(Messages.NAME, name));
  }

  private <T> List<T> look(RecordCodec<T> codec, Look.Builder look) {
    return codec.readList(
        conversation.call(Request.newBuilder().setLook(look).build()).attachment());
  }

  @Override
  public long nextValues(long sequenceId, long count) {
    SessionProto.Draw.Builder draw =
        SessionProto.Draw.newBuilder().setSequenceId(sequenceId).setCount(count);
    return conversation.call(Request.newBuilder().setDraw(draw).build()).reply().getNumber();
  }

  @Override
  public long estimateRows(long tableId) {
    return conversation
        .call(Request.newBuilder().setEstimateRows(tableId).build())
        .reply()
        .getNumber();
  }
}
