package io.bennu.cli.secure;

import static io.bennu.cli.secure.Authority.pem;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import io.bennu.rpc.net.PemFile;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.util.io.pem.PemHeader;
import org.bouncycastle.util.io.pem.PemObject;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys and certificates as people save them. */
class SavedKeysTest {
  private static Authority authority;

  @TempDir
  Path dir;

  @BeforeAll
  static void makeAuthority() throws Exception {
    authority = new Authority();
  }

  @ParameterizedTest
  @ValueSource(strings = {"RSA", "EC", "Ed25519"})
  void everyFormGivesTheSameIdentity(String algorithm) throws Exception {
    KeyPair keys = Authority.keys(algorithm);
    X509Certificate own = authority.issue(keys, Instant.now());
    X509Certificate old = authority.issue(keys, Instant.now().minus(Duration.ofDays(9)));
    List<String> keyForms = List.of(
        pem(new JcaPKCS8Generator(keys.getPrivate(), null)),
        algorithm.equals("EC") ? asOpenSslsEcparam(keys) : pem(keys.getPrivate()));
    List<String> chains =
        List.of(pem(own, authority.intermediate), pem(authority.intermediate, old, own, own));
    for (String key : keyForms) {
      for (String chain : chains) {
        for (byte[] saved : savings(key + chain)) {
          Path both = Files.write(dir.resolve("both.pem"), saved);
          Identity read = IdentityFiles.read(both, both);

          assertThat(read.chain()).containsExactly(own, authority.intermediate);
          TlsFolder folder = new TlsFolder(dir);
          folder.write(read);
          assertThat(folder.usable().chain()).isEqualTo(read.chain());
          assertThat(folder.certificate()).content(UTF_8).doesNotContain("KEY");
        }
      }
    }
  }

  private static String asOpenSslsEcparam(KeyPair keys) throws IOException {
    var curve = SECObjectIdentifiers.secp256r1;
    var key = new org.bouncycastle.asn1.sec.ECPrivateKey(
        256, ((ECPrivateKey) keys.getPrivate()).getS(), curve);
    return pem(
        new PemObject("EC PARAMETERS", curve.getEncoded()),
        new PemObject("EC PRIVATE KEY", key.getEncoded()));
  }

  private static List<byte[]> savings(String text) {
    String windows = "\uFEFF" + text.replace("\n", "\r\n");
    return List.of(
        text.getBytes(UTF_8),
        windows.getBytes(UTF_8),
        windows.getBytes(UTF_16LE),
        text.indent(4).replace("\n", " \n").getBytes(UTF_8),
        text.replace("-----\n-----", "----------").strip().getBytes(UTF_8),
        text.replace("-----BEGIN", "Bag Attributes\n  friendlyName: é-1\n-----BEGIN")
            .getBytes(UTF_8));
  }

  @Test
  void aCertificateMayBeInDer() throws Exception {
    Path file = Files.write(dir.resolve("root.cer"), authority.root.getEncoded());
    assertThat(PemFile.read(file).certificates()).containsExactly(authority.root);
  }

  @Test
  void whatCannotBeUsedIsNamedWithItsCause() throws Exception {
    KeyPair keys = Authority.keys("EC");
    String certificate = pem(authority.issue(keys, Instant.now()));
    String key = pem(new JcaPKCS8Generator(keys.getPrivate(), null));
    PemHeader locked = new PemHeader("Proc-Type", "4,ENCRYPTED");

    refused("", key, "certificate.pem (it has no whole BEGIN CERTIFICATE block");
    refused(key, certificate, "certificate.pem (it has no whole");
    refused(certificate.substring(0, 200), key, "certificate.pem (it has no whole");
    refused(certificate.replaceFirst("\n.*\n", "\n"), key, "a certificate is damaged");
    refused(certificate, certificate, "key.pem (it has 0 whole PRIVATE KEY");
    refused(certificate, key + key, "key.pem (it has 2 whole PRIVATE KEY");
    refused(certificate, key.replaceFirst("\n.{8}", "\n"), "key.pem (its key is damaged");
    refused(certificate, key.replaceFirst("\n.", "\n?"), "key.pem (its key is damaged");
    refused(certificate, key.replace("PRIVATE", "OPENSSH PRIVATE"), "of another kind");
    refused(certificate, key.replace("PRIVATE", "ENCRYPTED PRIVATE"), "has a passphrase");
    refused(
        certificate,
        pem(new PemObject("RSA PRIVATE KEY", List.of(locked), new byte[16])),
        "has a passphrase");
    var onAnotherCurve = new org.bouncycastle.asn1.sec.ECPrivateKey(
        256, BigInteger.TEN, SECObjectIdentifiers.secp256k1);
    refused(
        certificate, pem(new PemObject("EC PRIVATE KEY", onAnotherCurve.getEncoded())), "P-256");
    for (String other : List.of("EC", "Ed25519")) {
      refused(
          certificate,
          pem(new JcaPKCS8Generator(Authority.keys(other).getPrivate(), null)),
          "it is not the key of a certificate");
    }
  }

  private void refused(String certificate, String key, String reason) throws IOException {
    Path certificateFile = Files.writeString(dir.resolve("certificate.pem"), certificate);
    Path keyFile = Files.writeString(dir.resolve("key.pem"), key);
    assertThatThrownBy(() -> IdentityFiles.read(certificateFile, keyFile))
        .isInstanceOf(BennuException.class)
        .hasMessageContaining(reason);
  }
}
