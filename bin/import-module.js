// The bundle is compiled from cached bytecode, and such a script cannot use import() itself.
module.exports = (url) => import(url);
