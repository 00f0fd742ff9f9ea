// How the host glue can name what the sources declare.
#pragma once

#include "frontend/import/importer.hpp"

namespace inlay::frontend {

HostName hostName(Importer& importer, clang::QualType type);
HostName hostName(Importer& importer, const clang::NamedDecl* decl);
HostType hostType(Importer& importer, clang::QualType type);
HostAddress hostAddress(Importer& importer, const clang::ValueDecl* decl);
/// As HostAddress::constant. Empty for any other declaration.
std::string integerConstant(Importer& importer, const clang::NamedDecl* decl);

/// Definitions that throw, for the intrinsics that this source declares and that no source defines.
std::vector<std::string> bodilessIntrinsics(Importer& importer);

/// Within `part`, which is `whole` itself or one of its bases.
std::optional<std::size_t> offsetOfBase(Importer& importer, const clang::CXXRecordDecl* whole,
                                        const Record& base, const clang::CXXRecordDecl* part);

}  // namespace inlay::frontend
