// Node 24 comes with OpenSSL 3.5.
module.exports = {
  hasOpenSSL: (major = 0, minor = 0) => major < 3 || (major === 3 && minor <= 5),
  hasOpenSSL3: true,
}
