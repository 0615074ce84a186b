// The server's routes. URLs are relative to the page, so that a proxy's path prefix just works.
import { outage, Unavailable } from './outage.js';

/**
 * @typedef {object} World the reply of /worlds/{id}
 * @property {string} id
 * @property {string} title
 * @property {string} seed
 * @property {'plane' | 'sphere'} surface
 * @property {string} fingerprint
 * @property {[number, number]} range
 * @property {number} sea_level
 * @property {{lon: number, lat: number, zoom: number}} view
 * @property {{name: string, color: string}[]} materials
 * @property {{name: string, description: string}[]} fields
 * @property {Record<string, any>} definition
 * @property {Record<string, string>} [files] by digest
 * @property {Record<string, string>} links
 */

/**
 * @typedef {object} Catalogue the reply of /worlds
 * @property {{id: string, title: string, seed: string, surface: string, bundled: boolean,
 *   digests?: Record<string, string>}[]} worlds
 * @property {string} default
 * @property {string} featured
 * @property {boolean} inline_worlds
 */

/** @typedef {{pointer: string, detail: string, line?: number}} Fault */
/** @typedef {Record<string, string | number | boolean | (number | string)[]>} Query */

/**
 * A request is tried again until the server answers it or refuses it, or one of these ends it.
 * @typedef {object} Options
 * @property {AbortSignal} [signal] drops the request at once
 * @property {AbortSignal} [giveUp] lets an attempt finish, but stops any further one
 * @property {RequestInit} [init]
 */

/** A connection that stays silent for this long is taken to be cut. */
const patienceMs = 60_000;

/** The server's answer to a request that would be just as wrong a second time. */
export class Refusal extends Error {
  /** @param {{detail: string, errors?: Fault[]}} problem */
  constructor(problem) {
    super(problem.detail);
    this.faults = problem.errors ?? [{ pointer: '', detail: problem.detail }];
  }
}

/**
 * @param {string} path with no leading slash; braces are kept
 * @param {Query} [query]
 */
export function siteUrl(path, query = {}) {
  const pairs = Object.entries(query).map(
    ([name, value]) => `${name}=${[value].flat().map(encodeURIComponent).join(',')}`,
  );
  return new URL('.', location.href).href + path + (pairs.length > 0 ? `?${pairs.join('&')}` : '');
}

/**
 * A URL that stays right when the world's file or the server changes.
 * @param {World} world
 * @param {string} path
 * @param {Query} [query]
 */
export function lastingUrl(world, path, query = {}) {
  return siteUrl(`worlds/${encodeURIComponent(world.id)}${path}`, { ...query, seed: world.seed });
}

/**
 * A URL that the browser may cache for ever.
 * @param {World} world
 * @param {string} path
 * @param {Query} [query]
 */
export function worldUrl(world, path, query = {}) {
  return lastingUrl(world, path, { ...query, v: world.fingerprint });
}

/**
 * @param {string} url
 * @param {(response: Response) => Promise<any>} read
 * @param {Options} options
 */
async function attempt(url, read, { signal, init }) {
  const cut = () => {
    signal?.throwIfAborted();
    throw new Unavailable();
  };
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), patienceMs);
  const either = AbortSignal.any(signal ? [signal, silence.signal] : [silence.signal]);
  const response = await fetch(url, { ...init, signal: either })
    .catch(cut)
    .finally(() => clearTimeout(timer));
  const { ok, status, headers } = response;
  if (ok) return read(response).catch(cut);
  if (status >= 500 || status === 408 || status === 429) {
    throw new Unavailable(1000 * Number(headers.get('retry-after')) || 0);
  }
  const problem = await response.json().catch(() => ({}));
  throw new Refusal({ detail: `The server answered ${status}.`, ...problem });
}

/**
 * @param {string} url
 * @param {(response: Response) => Promise<any>} read
 * @param {Options} [options]
 * @throws {Refusal}
 */
function request(url, read, options = {}) {
  const ends = [options.signal, options.giveUp].filter((end) => end !== undefined);
  return outage.outlast(() => attempt(url, read, options), AbortSignal.any(ends));
}

/**
 * @param {string} url
 * @param {Options} [options]
 */
export function requestJson(url, options) {
  return request(url, (response) => response.json(), options);
}

/**
 * @param {string} url
 * @param {Options} [options]
 * @returns {Promise<Blob>}
 */
export function requestBlob(url, options) {
  return request(url, (response) => response.blob(), options);
}

/**
 * @param {Options} [options]
 * @returns {Promise<Catalogue>}
 */
export function fetchCatalogue(options) {
  return requestJson(siteUrl('worlds'), options);
}

/** @param {World} world whether its id holds it, as that of an edited world does */
export function isInline({ id }) {
  return id.startsWith('~');
}

/**
 * @param {string} id
 * @param {string} [seed]
 * @param {Options} [options]
 * @returns {Promise<World>}
 */
export function fetchWorld(id, seed, options) {
  return requestJson(siteUrl(`worlds/${encodeURIComponent(id)}`, seed ? { seed } : {}), options);
}

/**
 * @param {string} text of a world file
 * @param {Options} [options]
 * @returns {Promise<World>}
 */
export function postWorld(text, options) {
  return requestJson(siteUrl('worlds'), { ...options, init: { method: 'POST', body: text } });
}
