package io.bennu.rpc.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file of certificates and keys, whatever its encoding, line ends and indentation, and whatever
 * stands between its blocks. The message of each {@link IOException} completes "Cannot use FILE".
 */
public final class PemFile {
  /** Several times a system's whole list of authorities. */
  private static final int MAX_BYTES = 4 << 20;

  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]++)-----((?:[^-]++|-(?!----))*+)-----END \\1-----");

  private final byte[] bytes;

  private PemFile(byte[] bytes) {
    this.bytes = bytes;
  }

  public static PemFile read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IOException("it is larger than " + (MAX_BYTES >> 20) + " MB");
      }
      return new PemFile(bytes);
    } catch (NoSuchFileException e) {
      throw new IOException("there is no such file", e);
    } catch (AccessDeniedException e) {
      throw new IOException("this account may not read it", e);
    }
  }

  /** The blocks whose label ends so, each in the plain form that a strict parser takes. */
  public List<String> blocks(String label) {
    // PEM is ASCII, which UTF-16 and UTF-32 only pad with zeros.
    Matcher block = BLOCK.matcher(new String(bytes, ISO_8859_1).replace("\0", ""));
    List<String> found = new ArrayList<>();
    while (block.find()) {
      if (block.group(1).endsWith(label)) {
        found.add("-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(block.group(1), block.group(2).strip().replaceAll("\\s+", "\n")));
      }
    }
    return found;
  }

  /** At least one, in the file's order. A file without such a block may be a certificate in DER. */
  public List<X509Certificate> certificates() throws IOException {
    List<String> blocks = blocks("CERTIFICATE");
    try {
      if (blocks.isEmpty()) {
        return List.of(certificate(bytes));
      }
      List<X509Certificate> found = new ArrayList<>();
      for (String block : blocks) {
        found.add(certificate(block.getBytes(ISO_8859_1)));
      }
      return found;
    } catch (CertificateException e) {
      throw new IOException(
          blocks.isEmpty() ? "it has no whole BEGIN CERTIFICATE block" : "a certificate is damaged",
          e);
    }
  }

  private static X509Certificate certificate(byte[] encoded) throws CertificateException {
    return (X509Certificate) CertificateFactory.getInstance("X.509")
        .generateCertificate(new ByteArrayInputStream(encoded));
  }
}
