package io.bennu.cluster.door;

import io.bennu.api.access.PasswordHash;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.wire.Signer;

/**
 * Gets new tickets in a password's place, for as long as its user is an admin with that password.
 * Any region server can judge it, and none keeps it.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Pass(long userId, byte[] signature) {
  /** It is good while the database has no users. */
  static final Pass ANYONE = new Pass(-1, new byte[0]);

  /** In the place of a user's id, for whoever knows the region servers' secret. */
  static final long OWNER = -2;

  static Pass ofAdmin(long userId, PasswordHash password, Signer signer) {
    return new Pass(userId, signer.sign("admin " + userId + " " + password.salt()));
  }

  static Pass ofOwner(Signer signer) {
    return new Pass(OWNER, signer.sign("owner"));
  }

  static Pass read(ByteReader in) {
    return new Pass(in.getLong(), in.getBytes());
  }

  void write(ByteWriter out) {
    out.putLong(userId);
    out.putBytes(signature);
  }
}
