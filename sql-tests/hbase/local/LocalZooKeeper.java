import java.io.File;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** ZooKeeper on loopback: on the port that it had last time if that is free, and else on any. */
public final class LocalZooKeeper {
  private static final int TICK_MILLIS = 500;
  private static final int LONGEST_SESSION_MILLIS = 120_000;

  private LocalZooKeeper() {}

  /** Takes the cluster's folder, and writes the file {@code port} there. */
  public static void main(String[] args) throws Exception {
    System.setProperty("zookeeper.forceSync", "no");
    System.setProperty("zookeeper.preAllocSize", "1024");
    Path port = Path.of(args[0], "port");
    File data = new File(args[0], "data/zookeeper");
    ZooKeeperServer server = new ZooKeeperServer(data, data, TICK_MILLIS);
    server.setMaxSessionTimeout(LONGEST_SESSION_MILLIS);
    ServerCnxnFactory listener;
    try {
      listener = listen(Files.exists(port) ? Integer.parseInt(Files.readString(port)) : 0);
    } catch (BindException e) {
      listener = listen(0);
    }
    listener.startup(server);
    Files.writeString(port, Integer.toString(listener.getLocalPort()));
    System.out.println("ZooKeeper is ready");
    listener.join();
  }

  private static ServerCnxnFactory listen(int port) throws Exception {
    return ServerCnxnFactory.createFactory(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
  }
}
