package io.bennu.hbase.server;

import io.bennu.api.key.Key;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.door.Door;
import io.bennu.cluster.node.Node;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.hbase.link.Envelope;
import io.bennu.hbase.link.Envelope.Kind;
import io.bennu.hbase.link.Envelope.Reply;
import io.bennu.hbase.link.Shared;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Optional;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.ipc.RpcCall;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Passes the requests to one region to its database's {@link Node}, until it closes. */
final class OpenRegion {
  private final RegionCoprocessorEnvironment environment;
  private final Server server;
  private final HBaseRegion region;
  private final Admission admission;
  private final Rewrites rewrites;
  private final boolean lastObserver;
  private volatile Shared<String, Server.Served>.@Nullable Hold database;

  OpenRegion(RegionCoprocessorEnvironment environment) {
    this.environment = environment;
    HRegion stored = (HRegion) environment.getRegion();
    server = Server.of(environment);
    region = new HBaseRegion(stored, server.logForcing());
    admission = new Admission(stored);
    rewrites = new Rewrites(stored, (family, scope) -> node().rewrite(region, family, scope));
    var all = stored.getCoprocessorHost().findCoprocessors(RegionCoprocessor.class);
    lastObserver = all.get(all.size() - 1).equals(environment.getInstance());
  }

  /** Whether no other coprocessor would be skipped by an early answer. */
  boolean isLastObserver() {
    return lastObserver;
  }

  Rewrites rewrites() {
    return rewrites;
  }

  /**
   * Once the caller is admitted, the work is the server's own. So it does not fail when the caller
   * goes away, which matters as it may be done for others too.
   */
  Reply answer(Get get) throws IOException {
    admission.check();
    Thread thread = Thread.currentThread();
    ClassLoader hbase = thread.getContextClassLoader();
    InetAddress outerCaller = ServerHost.CALLER.get();
    ServerHost.CALLER.set(RpcServer.getRemoteAddress().orElse(null));
    Optional<RpcCall> call = RpcServer.unsetCurrentCall();
    thread.setContextClassLoader(OpenRegion.class.getClassLoader());
    try {
      byte[] request = get.getAttribute(Envelope.REQUEST);
      return request == null ? compact(get) : answer(request, get.getAttribute(Envelope.BELOW));
    } finally {
      thread.setContextClassLoader(hbase);
      ServerHost.CALLER.set(outerCaller);
      call.ifPresent(RpcServer::setCurrentCall);
    }
  }

  private Reply answer(byte[] request, byte @Nullable [] below) {
    Key end = region.range().end();
    if (below != null && end.compareTo(Envelope.end(below)) < 0) {
      return new Reply(Kind.FURTHER, end.bytes());
    }
    boolean door = region.table().equals(Door.TABLE);
    // The oracle has a guard of its own, and the door has no rows.
    if (!door && !region.table().equals(Oracle.TABLE) && server.pauses().leaveDoubt()) {
      throw new RegionGone("The server has stood still, and may have lost its regions.", null);
    }
    byte[] reply =
        server.crowding().admit(door, request.length, () -> node().answer(region, request));
    return reply == null ? Reply.LATER : new Reply(Kind.ANSWER, reply);
  }

  private Reply compact(Get get) throws IOException {
    byte[] id = get.getAttribute(Envelope.COMPACTION_ID);
    if (id == null || id.length != Long.BYTES) {
      throw new DoNotRetryIOException("A compaction has no id.");
    }
    if (!rewrites.compactAll(get.getAttribute(Envelope.COMPACT), Bytes.toHex(id))) {
      return Reply.LATER;
    }
    Key end = region.range().end();
    return new Reply(end.isMax() ? Kind.ANSWER : Kind.FURTHER, end.bytes());
  }

  /** Not made as the region opens, which must not wait for a connection. */
  private Node node() {
    var held = database;
    if (held == null) {
      synchronized (this) {
        region.checkOpen();
        if (database == null) {
          database = server.database(environment);
        }
        held = database;
      }
    }
    return held.value().node();
  }

  synchronized void close() {
    region.close();
    try (var held = database) {
      if (held != null) {
        held.value().node().closed(region);
      }
    }
  }
}
