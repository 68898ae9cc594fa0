package io.bennu.hbase.client;

import io.bennu.api.TlsChoice;
import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import io.bennu.hbase.client.HBaseAddress.Cluster;
import io.bennu.rpc.net.ClearText;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.security.User;

/** Keeps passwords, and clients that ask for TLS, off a cluster's unencrypted connections. */
final class Encryption {
  private static final String REMEDY = "In hbase-site.xml set hbase.rpc.protection=privacy with"
      + " Kerberos, or hbase.client.netty.tls.enabled=true; or connect through bennu server.";

  /** Reading the settings would take longer than the rest of a log-in. */
  private static final Set<Cluster> FIT_FOR_PASSWORDS = ConcurrentHashMap.newKeySet();

  private Encryption() {}

  static void check(Cluster cluster, Login login, TlsChoice tls) {
    if (!tls.serverCertificate().isEmpty()) {
      throw SqlError.CANNOT_CONNECT.with(
          "HBase's client takes its certificates from hbase-site.xml. Leave out serverCertificate.");
    }
    if (Boolean.TRUE.equals(tls.wanted()) && !isOn(Connections.settings(cluster))) {
      throw SqlError.CANNOT_CONNECT.with(
          "The URL asks for TLS, and HBase's client would not encrypt. " + REMEDY);
    }
    if (login.password().isEmpty() || FIT_FOR_PASSWORDS.contains(cluster)) {
      return;
    }
    Configuration settings = Connections.settings(cluster);
    if (!isOn(settings)) {
      for (String host : settings.getTrimmedStrings(HConstants.ZOOKEEPER_QUORUM)) {
        ClearText.check(new InetSocketAddress(host.replaceFirst(":\\d+$", ""), 0), true, REMEDY);
      }
    }
    FIT_FOR_PASSWORDS.add(cluster);
  }

  private static boolean isOn(Configuration settings) {
    return settings.getBoolean("hbase.client.netty.tls.enabled", false)
        || (User.isHBaseSecurityEnabled(settings)
            && settings.getTrimmed("hbase.rpc.protection", "").equalsIgnoreCase("privacy")
            && !settings.getBoolean("hbase.ipc.client.fallback-to-simple-auth-allowed", false));
  }
}
