/**
 * The HTTP server for remote clients, which plans their SQL beside the database. Start with
 * {@link io.bennu.avatica.AvaticaServer}. One port serves Avatica's own clients, through
 * {@link io.bennu.avatica.stock}, and Bennu's {@link io.bennu.avatica.thin thin driver}.
 */
package io.bennu.avatica;
