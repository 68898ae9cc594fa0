package io.bennu.avatica.stock;

/** Who made a request, and in which format. */
public record Client(ClientKind kind, Serialization format, SocketLogin login) {}
