// The server's routes. URLs are relative to the page, so that a proxy's path prefix just works.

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
 * @property {Record<string, any>} definition
 * @property {Record<string, string>} links
 */

/** @typedef {{pointer: string, detail: string, line?: number}} Fault */
/** @typedef {Record<string, string | number | boolean | number[]>} Query */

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
 * @param {RequestInit} [options]
 * @throws {Refusal}
 */
export async function request(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw options?.signal?.aborted ? error : new Refusal({ detail: 'The server does not answer.' });
  });
  if (response.ok) return response;
  const fallback = { detail: `The server answered ${response.status}.` };
  throw new Refusal({ ...fallback, ...(await response.json().catch(() => ({}))) });
}

/**
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function requestJson(url, options) {
  return (await request(url, options)).json();
}

/**
 * @param {string} id
 * @param {string} [seed]
 * @returns {Promise<World>}
 */
export function fetchWorld(id, seed) {
  return requestJson(siteUrl(`worlds/${encodeURIComponent(id)}`, seed ? { seed } : {}));
}

/**
 * @param {string | Blob} file
 * @param {string} [seed]
 * @returns {Promise<World>}
 */
export function postWorld(file, seed) {
  return requestJson(siteUrl('worlds', seed ? { seed } : {}), { method: 'POST', body: file });
}
