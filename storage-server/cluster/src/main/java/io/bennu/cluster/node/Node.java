package io.bennu.cluster.node;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.Opening;
import io.bennu.cluster.base.Host;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.Regions;
import io.bennu.cluster.base.Rewrite;
import io.bennu.cluster.door.Door;
import io.bennu.cluster.front.Front;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.OracleService;
import io.bennu.cluster.oracle.OracleTiming;
import io.bennu.cluster.read.Decisions;
import io.bennu.cluster.read.RegionFragments;
import io.bennu.cluster.read.RegionHorizons;
import io.bennu.cluster.read.RegionRows;
import io.bennu.cluster.read.WrittenKeys;
import io.bennu.cluster.upkeep.Upkeep;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Service;
import io.bennu.cluster.wire.Signer;
import io.bennu.cluster.wire.Ticket;
import io.bennu.cluster.write.RegionWrites;
import io.bennu.cluster.write.RepeatedWrites;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One database's part of a region server. Any thread may call it. */
public class Node implements AutoCloseable {
  /** Makes a server's nodes. Tests provide one as a service, to look into regions. */
  public interface Factory {
    Node open(Regions regions, LongSupplier wallMillis, Host host, OracleTiming timing);
  }

  private static final System.Logger LOG = System.getLogger(Node.class.getName());

  private final Map<Service, Handler> handlers = new EnumMap<>(Service.class);

  private final OracleService oracle;
  private final Upkeep upkeep;
  private final Signer signer;
  private final Calls calls;
  private final Opening<Front> front;

  /** It makes no call before it is asked for something. */
  public Node(Regions regions, LongSupplier wallMillis, Host host, OracleTiming timing) {
    signer = new Signer(host::secret, wallMillis);
    calls = new Calls(regions, signer);
    front = new Opening<>(
        () -> new Front(calls),
        opened -> opened.engine().close(),
        () -> new RegionGone("The region server is stopping", null));
    handlers.put(Service.DOOR, new Door(() -> front.get().engine(), signer, host));
    Decisions decisions = new Decisions(() -> front.get().oracle());
    oracle = new OracleService(wallMillis, timing);
    handlers.put(Service.ORACLE, oracle);
    upkeep = new Upkeep(front, decisions, oracle);
    handlers.put(Service.UPKEEP, upkeep);
    RegionHorizons horizons = new RegionHorizons(front);
    RegionRows rows = new RegionRows(decisions, horizons);
    handlers.put(Service.READ, rows);
    handlers.put(Service.FRAGMENT, new RegionFragments(rows));
    handlers.put(Service.CHANGES, new WrittenKeys(decisions, horizons));
    handlers.put(
        Service.WRITE,
        new RegionWrites(new RepeatedWrites(() -> front.get().oracle()), rows::written));
  }

  /**
   * Answers any bytes at all, and throws nothing but {@link RegionGone}.
   *
   * @param region the same object for as long as the region is open
   */
  public byte[] answer(Region region, byte[] request) {
    ByteWriter reply = new ByteWriter(256);
    try {
      ByteReader in = new ByteReader(request);
      int service = service(in);
      Ticket ticket = Ticket.read(in);
      if (service != Service.DOOR.letter() && !signer.accepts(ticket)) {
        return new byte[] {Calls.BAD_TICKET};
      }
      reply.putByte(Calls.ANSWERED);
      serve(service, region, in, reply);
    } catch (RegionGone e) {
      throw e;
    } catch (RuntimeException | Error e) {
      if (!(e instanceof BennuException)) {
        LOG.log(System.Logger.Level.WARNING, "A request to " + region.table() + " failed.", e);
      }
      reply = new ByteWriter(256);
      reply.putByte(Calls.FAILED);
      reply.putString(SqlError.of(e).name());
      reply.putString(
          e instanceof BennuException known ? known.getMessage() : "A region server failed: " + e);
    }
    return reply.toArray();
  }

  /** A server that has lost the oracle, as one that is stopping has, must not fail its clients. */
  private void serve(int service, Region region, ByteReader request, ByteWriter reply) {
    try {
      handler(service).answer(region, request, reply);
    } catch (BennuException e) {
      // The door says so of a session that has ended.
      throw e.error() == SqlError.CONNECTION_LOST && service != Service.DOOR.letter()
          ? new RegionGone(e.getMessage(), e)
          : e;
    }
  }

  private static int service(ByteReader in) {
    int version = in.getByte();
    if (version != Calls.VERSION) {
      throw SqlError.CANNOT_CONNECT.with(
          "This client's bennu-hbase.jar speaks protocol %d, and a region server's speaks %d. Install the same jar on both."
              .formatted(version, Calls.VERSION));
    }
    return in.getByte();
  }

  private Handler handler(int letter) {
    for (Map.Entry<Service, Handler> each : handlers.entrySet()) {
      if (each.getKey().letter() == letter) {
        return each.getValue();
      }
    }
    throw SqlError.PROTOCOL_VIOLATION.with("A region has no service " + letter + ".");
  }

  /** What to pass a flush or a compaction through; null to leave its cells as they are. */
  public @Nullable Rewrite rewrite(Region region, String family, Rewrite.Scope scope) {
    if (region.table().equals(Oracle.TABLE)) {
      return oracle.rewrite(region, family);
    }
    return upkeep.rewrite(region, family, scope);
  }

  public Upkeep upkeep() {
    return upkeep;
  }

  public void closed(Region region) {
    handlers.values().forEach(handler -> handler.closed(region));
  }

  @Override
  public void close() {
    handlers.values().forEach(Handler::close);
    front.close();
  }
}
