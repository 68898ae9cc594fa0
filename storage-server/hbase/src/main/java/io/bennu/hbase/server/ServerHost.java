package io.bennu.hbase.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.SqlError;
import io.bennu.cluster.base.Host;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a database's secret in {@code ROOTDIR/bennu/NAMESPACE/secret}, for HBase's account alone.
 */
final class ServerHost implements Host {
  /** Who sent the request that a thread is answering; null if this process did. */
  static final ThreadLocal<@Nullable InetAddress> CALLER = new ThreadLocal<>();

  private static final String FILE = "secret";
  private static final int SECRET_BYTES = 32;

  private final Configuration settings;
  private final String namespace;

  ServerHost(Configuration settings, String namespace) {
    this.settings = settings;
    this.namespace = namespace;
  }

  @Override
  public String caller() {
    InetAddress caller = CALLER.get();
    return caller == null ? "127.0.0.1" : caller.getHostAddress();
  }

  @Override
  public String secret() {
    try {
      Path folder = new Path(CommonFSUtils.getRootDir(settings), "bennu/" + namespace);
      FileSystem files = folder.getFileSystem(settings);
      if (!files.exists(new Path(folder, FILE))) {
        if (files.exists(folder) && files.listStatus(folder).length == 0) {
          files.delete(folder, false); // An operator has deleted a secret that leaked.
        }
        make(files, folder);
      }
      try (InputStream in = files.open(new Path(folder, FILE))) {
        String secret = new String(in.readAllBytes(), UTF_8).strip();
        if (secret.length() < SECRET_BYTES) {
          throw new IOException("It is too short. Delete it, and restart the servers.");
        }
        return secret;
      }
    } catch (IOException e) {
      throw SqlError.STORAGE_FAILURE.with(
          "A region server cannot read bennu/%s/%s in hbase.rootdir: %s"
              .formatted(namespace, FILE, e),
          e);
    }
  }

  /** A local rename would replace a file, but no rename replaces a folder that holds one. */
  private static void make(FileSystem files, Path folder) throws IOException {
    byte[] random = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(random);
    Path draft = new Path(folder.getParent(), "." + UUID.randomUUID());
    FileSystem.mkdirs(files, draft, new FsPermission("700"));
    try (FSDataOutputStream out =
        FileSystem.create(files, new Path(draft, FILE), new FsPermission("600"))) {
      out.write((HexFormat.of().formatHex(random) + "\n").getBytes(UTF_8));
      out.hsync();
    }
    files.rename(draft, folder);
    // A server that came second has moved its draft into the folder, or not at all.
    files.delete(new Path(folder, draft.getName()), true);
    files.delete(draft, true);
  }
}
