"""The meanings of a roster's headings, in the languages that course sites come in."""

import re
import unicodedata
from collections.abc import Iterable


def plain(heading: str) -> str:
    """Return a heading without its case, accents, spaces and signs."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading.casefold()))


def _headings(spellings: str) -> tuple[str, ...]:
    return tuple(plain(spelling) for spelling in spellings.split(","))


def find(meaning: Iterable[str], headings: Iterable[str]) -> str | None:
    """Return the likeliest of these headings to have this meaning."""
    spelt = {plain(heading): heading for heading in reversed(list(headings))}
    return next((spelt[word] for word in meaning if word in spelt), None)


# In each list, the likeliest heading comes first.
FULL_NAME = _headings(
    "full name, Vollständiger Name, Nom complet, Nombre completo, Nome completo, Volledige naam,"
    "Nombre y apellidos, Apellidos y nombre, Nome e cognome, Imię i nazwisko, Полное имя, ФИО,"
    "姓名, 全名, 氏名, フルネーム, 성명"
)
NAME = _headings(
    "name, student, student name, display name, nom, nombre, nome, naam, namn, navn, names,"
    "students, étudiant, estudiante, alumno, aluno, studente, 名前, 이름"
)
FIRST_NAME = _headings(
    "first name, given name, first, forename, Vorname, Prénom, Nombre, Nombre(s), Nome, Voornaam,"
    "Förnamn, Fornavn, Etunimi, Imię, Имя, 名"
)
LAST_NAME = _headings(
    "last name, surname, family name, last, Nachname, Nom de famille, Apellido(s), Apellido,"
    "Cognome, Sobrenome, Apelido, Achternaam, Efternamn, Etternavn, Efternavn, Sukunimi, Nazwisko,"
    "Фамилия, 姓, nom, name"
)
EMAIL = _headings(
    "email, email address, mail, E-Mail-Adresse, Adresse de courriel, Courriel, Adresse e-mail,"
    "Dirección de correo, Correo electrónico, Correo, Indirizzo email, Endereço de email,"
    "E-mailadres, E-postadress, Адрес электронной почты, メールアドレス, 电子邮件地址"
)
LOGIN = _headings(
    "username, user, login, login id, SIS Login ID, NetID, Anmeldename, Benutzername,"
    "Nom d'utilisateur, Nombre de usuario, Gebruikersnaam"
)
SCHOOL_ID = _headings(
    "student id, id number, student number, OrgDefinedId, SIS User ID, SID, Matrikelnummer,"
    "ID-Nummer, Numéro d'identification, Numéro étudiant, Número de ID, Matricola, Matrícula,"
    "Studentnummer, 学号, 学籍番号, 학번"
)
GITHUB = _headings("github_username, github")
# Canvas's own number, or any that a teacher has given.
ID = _headings("id")
# Moodle's worksheet has "Participant 501" there, and GitHub Classroom's roster has the student.
IDENTIFIER = _headings(
    "identifier, Identifiant, Identificador, Identificativo, Identificatie, Идентификатор, id"
)
GROUP = _headings(
    "team, group, group name, team name, Gruppe, Groupe, Grupo, Gruppo, Groep, Équipe, Equipo"
)
MAXIMUM = _headings(
    "Maximum grade, Bestwertung, Note maximale, Calificación máxima, Voto massimo, Nota máxima,"
    "Maximumcijfer, Максимальная оценка, 最大評点"
)

# These are the teacher's own, and mean something only to us.
BOT_NAME = _headings("entrant, bot name")
TEAM = _headings("team")
BOT = _headings("bot")
DAYS_LATE = _headings("days_late")

KNOWN = {
    *(*FULL_NAME, *NAME, *FIRST_NAME, *LAST_NAME, *EMAIL, *LOGIN, *SCHOOL_ID, *GITHUB, *IDENTIFIER),
    *(*BOT_NAME, *TEAM),
}
