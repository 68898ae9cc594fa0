package io.bennu.cli.secure;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.rpc.net.PemFile;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.util.encoders.DecoderException;

/** Reads an identity from PEM files, which may be one and the same. */
final class IdentityFiles {
  private static final String KEY_KINDS =
      "It must hold one key in PEM: RSA, Ed25519, or EC on P-256, P-384 or P-521.";

  private IdentityFiles() {}

  /** The certificates may be in any order. Those that do not lead to the key's are left out. */
  static Identity read(Path certificates, Path keyFile) {
    List<X509Certificate> left;
    try {
      left = new ArrayList<>(PemFile.read(certificates).certificates());
    } catch (IOException e) {
      throw unusable(
          certificates, String.valueOf(e.getMessage()), "It must hold certificates in PEM.");
    }
    PrivateKey key = key(keyFile);
    // A renewal may have kept the key, and been added to the same file.
    left.sort(Comparator.comparing((X509Certificate each) -> each.getNotAfter().toInstant())
        .reversed());
    Optional<X509Certificate> next = left.stream().filter(isFor(key, keyFile)).findFirst();
    if (next.isEmpty()) {
      throw unusable(
          keyFile,
          "it is not the key of a certificate in " + certificates,
          "Give a pair that belongs together, or make one with bennu secure --replace.");
    }
    List<X509Certificate> chain = new ArrayList<>();
    while (next.isPresent()) {
      X509Certificate last = next.get();
      chain.add(last);
      left.removeIf(each -> each.getSubjectX500Principal().equals(last.getSubjectX500Principal()));
      next = left.stream()
          .filter(each -> each.getSubjectX500Principal().equals(last.getIssuerX500Principal()))
          .findFirst();
    }
    return new Identity(key, chain);
  }

  /** Fails unless clients would take the certificate today, which the file holds. */
  static void checkDates(Identity identity, Path file) {
    Instant from = identity.certificate().getNotBefore().toInstant();
    Instant until = identity.certificate().getNotAfter().toInstant();
    if (Instant.now().isAfter(until)) {
      throw unusable(file, "it expired at " + until, "Renew it with bennu secure --replace.");
    } else if (Instant.now().isBefore(from)) {
      throw unusable(file, "it is not valid before " + from, "Check this machine's clock.");
    }
  }

  private static PrivateKey key(Path file) {
    List<String> blocks;
    try {
      blocks = PemFile.read(file).blocks("PRIVATE KEY");
    } catch (IOException e) {
      throw unusable(file, String.valueOf(e.getMessage()), KEY_KINDS);
    }
    if (blocks.size() != 1) {
      throw unusable(file, "it has " + blocks.size() + " whole PRIVATE KEY blocks", KEY_KINDS);
    } else if (blocks.get(0).matches("(?s).*[ ,]ENCRYPTED\\s.*")) {
      throw unusable(file, "it has a passphrase", "Remove that with openssl pkey -in FILE.");
    }
    try (PEMParser parser = new PEMParser(new StringReader(blocks.get(0)))) {
      Object read = parser.readObject();
      return new JcaPEMKeyConverter()
          .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
          .getPrivateKey(
              read instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : (PrivateKeyInfo) read);
    } catch (IOException | DecoderException | IllegalArgumentException e) {
      throw unusable(file, "its key is damaged, or of another kind", KEY_KINDS);
    }
  }

  private static Predicate<X509Certificate> isFor(PrivateKey key, Path file) {
    if (key instanceof RSAKey own) {
      return certificate -> certificate.getPublicKey() instanceof RSAKey shown
          && own.getModulus().equals(shown.getModulus());
    }
    try {
      Signature signature =
          Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "EdDSA");
      signature.initSign(key);
      signature.update((byte) 0);
      byte[] signed = signature.sign();
      return certificate -> verifies(signature, signed, certificate);
    } catch (GeneralSecurityException e) {
      throw unusable(file, "its key is of another kind", KEY_KINDS);
    }
  }

  private static boolean verifies(Signature signature, byte[] signed, X509Certificate certificate) {
    try {
      signature.initVerify(certificate.getPublicKey());
      signature.update((byte) 0);
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      // The certificate's key is of another kind.
      return false;
    }
  }

  static BennuException unusable(Path file, String why, String advice) {
    return SqlError.BAD_ARGUMENT.with("Cannot use %s (%s). %s".formatted(file, why, advice));
  }
}
