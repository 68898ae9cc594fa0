package io.bennu.cli.secure;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bennu.api.error.SqlError;
import io.bennu.rpc.net.Endpoint;
import java.io.IOException;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;

/** The folder {@code tls} in a database's folder. While it exists, the server speaks only TLS. */
public final class TlsFolder {
  private final Path folder;
  private final boolean named;
  private final Path certificate;
  private final Path key;

  public TlsFolder(Path data) {
    this(data.resolve("tls"), false);
  }

  /** One that a user has named, and which a server therefore cannot do without. */
  public static TlsFolder at(Path folder) {
    return new TlsFolder(folder, true);
  }

  private TlsFolder(Path folder, boolean named) {
    this.folder = folder;
    this.named = named;
    certificate = folder.resolve("certificate.pem");
    key = folder.resolve("key.pem");
  }

  /** A link that leads nowhere counts, or a missing mount would turn TLS off. */
  boolean exists() {
    return named
        ? Files.exists(certificate, LinkOption.NOFOLLOW_LINKS)
            || Files.exists(key, LinkOption.NOFOLLOW_LINKS)
        : Files.exists(folder, LinkOption.NOFOLLOW_LINKS);
  }

  Path certificate() {
    return certificate;
  }

  /** Fails if the folder's files cannot be used, or if there is none and the address needs TLS. */
  public Listening listening(InetSocketAddress address) throws IOException {
    if (!exists() && named) {
      throw SqlError.BAD_ARGUMENT.with(
          "%s has no certificate. Run bennu secure with the same --tls first.".formatted(folder));
    } else if (!exists()) {
      return Listening.inClear(address);
    }
    Identity identity = usable();
    Endpoint endpoint = new Endpoint(address, identity.context());
    String host = identity.hosts().stream()
        .filter(name -> address.getAddress().isAnyLocalAddress() && !name.startsWith("*"))
        .findFirst()
        .orElse(address.getHostString());
    return new Listening(
        endpoint, host, ";serverCertificate=" + certificate.toAbsolutePath().normalize());
  }

  Identity read() {
    return IdentityFiles.read(certificate, key);
  }

  /** As {@link #read}, if a server may start with it. */
  Identity usable() throws IOException {
    Identity identity = read();
    IdentityFiles.checkDates(identity, certificate);
    // Reading by a group is how Debian shares one key among services.
    if (hasPermissions()
        && !PosixFilePermissions.toString(Files.getPosixFilePermissions(key))
            .matches("....-----")) {
      throw IdentityFiles.unusable(key, "other accounts have access to it", "Run chmod 600 on it.");
    }
    return identity;
  }

  /** If it is cut short, the files do not belong together, and no server starts with them. */
  void write(Identity identity) throws IOException {
    Files.createDirectories(folder);
    write(key, "rw-------", List.of(new JcaPKCS8Generator(identity.key(), null)));
    write(certificate, "rw-r--r--", identity.chain());
  }

  private void write(Path file, String permissions, List<?> blocks) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter pem = new JcaPEMWriter(text)) {
      for (Object block : blocks) {
        pem.writeObject(block);
      }
    }
    // From its start, only its owner can read a temporary file.
    Path draft = Files.createTempFile(folder, ".", ".part");
    try {
      Files.writeString(
          draft, text.toString(), US_ASCII, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      if (hasPermissions()) {
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(permissions));
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private boolean hasPermissions() {
    return folder.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
